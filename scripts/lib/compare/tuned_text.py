# SPDX-License-Identifier: Apache-2.0 OR MIT
"""What tune prints: the winners' times, and the lines that set the fastest."""

from __future__ import annotations

from statistics import median

from .tune import Trial, label_of

UINTAHS_SOLVERS = ("smg", "pfmg", "sparsemsg", "cg", "hybrid", "gmres")
TAGS = (
    *("solver", "preconditioner", "tolerance", "maxiterations", "precond_tolerance"),
    *("precond_maxiters", "npre", "npost", "skip", "relax_type", "jump", "logging"),
)
# A capture is one solve, and says nothing of these.
FREQUENCIES = ("setupFrequency", "updateCoefFrequency", "solveFrequency")


def gain(slower: Trial, faster: Trial) -> float:
    return median(old / new for old, new in zip(slower.seconds, faster.seconds))


def variables(trial: Trial) -> list[str]:
    layout = trial.contender.layout
    processes = f"{layout.processes} process{'es' * (layout.processes > 1)}"
    lines = [f"# Link {trial.contender.name} hypre, and run {processes} on each node."]
    if layout.endpoints > 1:
        lines.append(f"# Each process calls hypre from {layout.endpoints} endpoints.")
    if trial.contender.switches:
        switches = trial.contender.switches | {"HYPRE_EP_TEAM_SIZE": str(layout.team_size)}
        lines += [f"export {name}={value}" for name, value in switches.items()]
    return lines


def parameters(trial: Trial) -> list[str]:
    # Uintah wants a relative tolerance, and reads a residual that multigrid keeps only if it logs.
    result = trial.result | {"logging": 1}
    result["tolerance"] = result["tolerance"] or float(f"{result['true_residual']:.2e}")
    tags = TAGS if result["capture"] else TAGS + FREQUENCIES
    lines = ["<Parameters>", *(f"  <{tag}>{result[tag]}</{tag}>" for tag in tags), "</Parameters>"]
    if result["capture"]:
        lines.insert(-1, "  <!-- Keep your own setupFrequency and updateCoefFrequency. -->")
    if result["solver"] not in UINTAHS_SOLVERS or result["preconditioner"] in ("none", "ilu"):
        lines.insert(0, "<!-- Uintah does not offer this solver or preconditioner. -->")
    return lines


def as_text(trials: dict[str, Trial], untried: int) -> str:
    first = next(iter(trials.values()))
    lines = [f"{'':<17}{'set-up + solve (s)':>19}{'gain':>8}{'iterations':>12}  settings"]
    lines += [
        f"{name:<17}{median(trial.seconds):>19.4f}{gain(first, trial):>7.2f}x"
        f"{trial.result['iterations']:>12}  {label_of(trial.contender, trial.settings)}"
        for name, trial in trials.items()
    ]
    lines += ["", f"Times are medians of {len(first.seconds)} alternating round(s)."]
    if "stock, as given" not in trials:
        lines.append("Stock does not meet the tolerance with the input's own settings.")
    if untried:
        lines.append(f"The budget left {untried} candidate(s) untried.")
    name, best = max(trials.items(), key=lambda pair: gain(first, pair[1]))
    verdict = f"The fastest is '{name}'"
    if name == "patched, tuned" and "stock, tuned" in trials:
        verdict += f", at {gain(trials['stock, tuned'], best):.2f}x the speed of tuned stock"
    return "\n".join([*lines, f"{verdict}:", "", *variables(best), "", *parameters(best), ""])

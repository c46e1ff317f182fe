# SPDX-License-Identifier: Apache-2.0 OR MIT
"""What tune prints: the winners' times, and the lines that set the fastest."""

from __future__ import annotations

from statistics import median

from ..figures import Json

UINTAHS_SOLVERS = ("smg", "pfmg", "sparsemsg", "cg", "hybrid", "gmres")
TAGS = (
    *("solver", "preconditioner", "tolerance", "maxiterations", "precond_tolerance"),
    *("precond_maxiters", "npre", "npost", "skip", "relax_type", "jump", "logging"),
)
# A capture is one solve, and says nothing of these.
FREQUENCIES = ("setupFrequency", "updateCoefFrequency", "solveFrequency")
HYPRES_NAMES = {
    **{name.lower(): name for name in ("PFMG", "SMG", "SparseMSG", "Jacobi", "Hybrid", "CBCG")},
    **{name.lower(): name for name in ("GMRES", "FlexGMRES", "LGMRES", "BiCGSTAB")},
    **{"cg": "PCG", "ilu": "BlockILU"},
}
SWEEPS = {"npre": "NumPreRelax", "npost": "NumPostRelax"}
SETTERS = {
    "pfmg": SWEEPS | {"relax_type": "RelaxType", "skip": "SkipRelax"},
    "smg": SWEEPS,
    "sparsemsg": SWEEPS | {"relax_type": "RelaxType", "jump": "Jump"},
}


def gain(slower: Json, faster: Json) -> float:
    return float(median(old / new for old, new in zip(slower["seconds"], faster["seconds"])))


def variables(winner: Json) -> list[str]:
    layout = winner["layout"]
    processes = f"{layout['processes']} process{'es' * (layout['processes'] > 1)}"
    library = "patched" if winner["switches"] else "stock"
    lines = [f"# Link {library} hypre, and run {processes} on each node."]
    if layout["endpoints"] > 1:
        lines.append(f"# Each process calls hypre from {layout['endpoints']} endpoints.")
    if winner["switches"]:
        switches = winner["switches"] | {"HYPRE_EP_TEAM_SIZE": str(layout["team_size"])}
        lines += [f"export {name}={value}" for name, value in switches.items()]
    return lines


def calls_for(method: str, handle: str, result: Json, prefix: str) -> list[str]:
    """`prefix` starts the names of a preconditioner's limits."""
    name = f"HYPRE_Struct{HYPRES_NAMES[method]}"
    limit = result["precond_maxiters" if prefix else "maxiterations"]
    values = {"Tol": result[f"{prefix}tolerance"], "PCG" * (method == "hybrid") + "MaxIter": limit}
    values |= {setter: result[tag] for tag, setter in SETTERS.get(method, {}).items()}
    lines = [f"{name}Create(comm, &{handle});"]
    if method != "ilu":
        lines += [f"{name}Set{setter}({handle}, {value});" for setter, value in values.items()]
        lines += [f"{name}SetZeroGuess({handle});"] if prefix else []
    return lines


def calls(result: Json) -> list[str]:
    solver, inner = result["solver"], result["preconditioner"]
    lines = ["/* Keep your other settings. */"]
    if "cycle_seconds" in result:
        return lines + calls_for(inner, "solver", result, "precond_")
    lines += calls_for(solver, "solver", result, "")
    if solver in SETTERS or solver == "jacobi" or inner == "none":
        return lines
    name = f"HYPRE_Struct{HYPRES_NAMES[solver]}"
    lines += (
        [f"{name}SetTwoNorm(solver, 1);"]
        if solver == "cg" and not result["preconditioned_norm"]
        else []
    )
    if inner == "diagonal":
        given = "HYPRE_StructDiagScale, HYPRE_StructDiagScaleSetup, NULL"
    else:
        lines += calls_for(inner, "precond", result, "precond_")
        given = "HYPRE_Struct{0}Solve, HYPRE_Struct{0}Setup, precond".format(HYPRES_NAMES[inner])
    return [*lines, f"{name}SetPrecond(solver, {given});"]


def parameters(found: Json) -> list[str]:
    # Uintah wants a relative tolerance, and reads a residual that multigrid keeps only if it logs.
    result = found | {"logging": 1}
    result["tolerance"] = result["tolerance"] or float(f"{result['true_residual']:.2e}")
    tags = TAGS if result["capture"] else TAGS + FREQUENCIES
    lines = ["<Parameters>", *(f"  <{tag}>{result[tag]}</{tag}>" for tag in tags), "</Parameters>"]
    if result["capture"]:
        lines.insert(-1, "  <!-- Keep your own setupFrequency and updateCoefFrequency. -->")
    if result["solver"] not in UINTAHS_SOLVERS or result["preconditioner"] in ("none", "ilu"):
        lines.insert(0, "<!-- Uintah does not offer this solver or preconditioner. -->")
    return lines


def as_text(results: Json) -> str:
    winners = {winner["name"]: winner for winner in results["winners"]}
    first = results["winners"][0]
    lines = [f"{'':<17}{'set-up + solve (s)':>19}{'gain':>8}{'iterations':>12}  settings"]
    lines += [
        f"{name:<17}{median(winner['seconds']):>19.4f}{gain(first, winner):>7.2f}x"
        f"{winner['result']['iterations']:>12}  {winner['label']}"
        for name, winner in winners.items()
    ]
    lines += ["", f"Times are medians of {len(first['seconds'])} alternating round(s)."]
    given = first["result"]
    if "cycle_seconds" in given:
        lines.append(
            f"The iterations are those of GMRES to {given['tolerance']:g}. The times are for one"
            f" Setup, and for getting as far as {given['solves_per_setup']} of your present cycles."
        )
    if "stock, as given" not in winners:
        lines.append("Stock does not meet the tolerance with the input's own settings.")
    if results["untried"]:
        lines.append(f"The budget left {results['untried']} candidate(s) untried.")
    name, best = max(winners.items(), key=lambda pair: gain(first, pair[1]))
    verdict = f"The fastest is '{name}'"
    if name == "patched, tuned" and "stock, tuned" in winners:
        verdict += f", at {gain(winners['stock, tuned'], best):.2f}x the speed of tuned stock"
    settings = (parameters if given.get("like_uintah", True) else calls)(best["result"])
    return "\n".join([*lines, f"{verdict}:", "", *variables(best), "", *settings, ""])

# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The last sentence of a comparison: what is fastest and how to get it, or what to try."""

from __future__ import annotations

from ..figures import Json
from .results import converged, measured, setup_and_solve_seconds, speedup, stock_converged

ADVICE = (
    "try a higher --maxiterations, a looser --tolerance, --solver cg --preconditioner pfmg with"
    " --relax_type 1 --skip 0, --setupFrequency 1, or your real matrix with --matrix and --rhs"
)


def how_to_get(entry: Json) -> str:
    processes = f"run {entry['processes']} process{'es' * (entry['processes'] > 1)}"
    if entry.get("tuned"):
        return "set relax_type 2 and skip 1"
    if not entry["stocks_algorithm"] and entry.get("cycle") != "compact":
        return f"link that hypre and {processes}"
    if entry["name"].startswith("stock"):
        return f"build hypre with OpenMP and {processes} with OMP_NUM_THREADS={entry['team_size']}"
    variables = [word for word in entry["command"] if word.startswith("HYPRE_EP_")]
    if entry["team_size"] > 1:
        variables.append(f"HYPRE_EP_TEAM_SIZE={entry['team_size']}")
    how = f"link the patched hypre and {processes}"
    if variables:
        how += f" with {' '.join(variables)}"
    if entry["endpoints"] > 1:
        how += f", calling hypre from {entry['endpoints']} endpoints in each"
    return how


def fastest(entries: list[Json]) -> str:
    whole = all("step_seconds" in entry for entry in entries)

    def seconds(run: Json) -> float:
        return float(run["step_seconds"]) if whole else setup_and_solve_seconds(run)

    gains = [speedup(entries[0], entry, seconds)["median"] for entry in entries]
    best = entries[gains.index(max(gains))]
    scope = "a whole step" if whole else "set-up and solve"
    if best is entries[0]:
        return f"Fastest over {scope} is stock, so there is nothing to gain here."
    return (
        f"Fastest over {scope} is '{best['name']}', at {max(gains):.2f}x stock's speed:"
        f" {how_to_get(best)}."
    )


def conclusion(comparison: Json) -> list[str]:
    """Empty until every contender has run."""
    entries = measured(comparison)
    if len(entries) < len(comparison["contenders"]):
        return []
    if stock_converged(comparison):
        return [fastest(list(filter(converged, entries)))]
    if entry := next(filter(converged, entries), None):
        return [f"Stock did not converge, but '{entry['name']}' did: {how_to_get(entry)}."]
    return [
        "No contender converged, so the solver's settings or the model are at fault, and not the"
        f" library: {ADVICE}."
    ]

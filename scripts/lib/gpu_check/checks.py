# SPDX-License-Identifier: Apache-2.0 OR MIT
"""What is checked. Each check returns its figures, or raises a CheckError."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..figures import CheckError, Json, spread
from .bench import BASELINE, COMPACT, PATCHED, SINGLE, UNMERGED, Bench, Side, compare
from .building import cuda_home

Checks = dict[str, Callable[[], Json]]

GOAL = 1.5
SMALL = "cells=38,30,21 patches=3,2,2 problem=plume"
# Its messages are too long to travel through the host's memory alone.
WIDE = "cells=96,80,6 patches=1,1,6 problem=plume"
VARIANTS = {
    "Jacobi": "",
    "V(2,2) with skip": "npre=2 npost=2 skip=1",
    "periodic red-black": "periodic=1 stencil=full relax_type=2",
    "PFMG alone": "solver=pfmg problem=laplace",
    "rewritten matrix": "rewrite=1",
    "SMG": "preconditioner=smg cells=12,10,9",
}
COMPACT_VARIANTS = {
    **{name: VARIANTS[name] for name in ("periodic red-black", "PFMG alone", "rewritten matrix")},
    "odd period": "periodic=1 cells=37,30,21",
    "identity rows": "problem=furnace",
    "drops": "problem=drops",
    "thin layers": "problem=aquifer",
    "scaled rows": "problem=scaled stencil=full solver=gmres",
    "single cycles": "precond_maxiters=2",
}
KRYLOV_VARIANTS = {
    "CBCG": "solver=cbcg cbcg_steps=4",
    "CBCG with ILU": "solver=cbcg preconditioner=ilu",
    "ILU on small tiles": "preconditioner=ilu tile=1,8,8",
}


def check_answer(bench: Bench, side: Side, problem: str) -> Json:
    try:
        return {"iterations": bench.checked_solve(side, problem)["iterations"]}
    except CheckError as error:
        if "GPU-aware MPI was asked for" not in str(error):
            raise
        return {"skipped": "this MPI takes no device memory"}


def check_repeats(bench: Bench, side: Side) -> Json:
    first, second = (bench.solve(side, f"{SMALL} cells=70,60,50")["values"] for _ in range(2))
    if first.tobytes() != second.tobytes():
        raise CheckError(f"{side} gave other bits in a second run")
    return {}


def check_with_sanitizer(bench: Bench, side: Side, tool: str, method: str) -> Json:
    if bench.emulated:
        return {"skipped": "the device is emulated"}
    try:
        program = shutil.which("compute-sanitizer") or f"{cuda_home()}/bin/compute-sanitizer"
    except CheckError:
        return {"skipped": "there is no compute-sanitizer"}
    cells = "26,22,14" if side.cycle == "compact" else "14,12,9"
    problem = f"cells={cells} patches=2,1,2 problem=plume {method}"
    # An MPI probes with calls that fail. Those that matter stop the run anyway.
    options = ("--tool", tool, "--error-exitcode", "1", "--report-api-errors", "no")
    bench.checked_solve(side, problem, (program, *options))
    return {}


def measure(bench: Bench, problem: str, sides: dict[str, Side], rounds: int) -> Json:
    """The sides take turns. Each run times its second set-up and solve."""
    runs: dict[str, list[Json]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, side in sides.items():
            runs[name].append(bench.solve(side, f"{problem} solves=2 sample=61"))
            compare(side, runs[name][-1], runs["baseline"][0])
    if bench.emulated:
        return {"iterations": runs["patched"][0]["iterations"]}

    def speedup(own: list[Json], *keys: str) -> Json:
        pairs = zip(runs["baseline"], own)
        return spread([sum(a[key] for key in keys) / sum(b[key] for key in keys) for a, b in pairs])

    figures: Json = {
        name: {
            "run_as": str(sides[name]),
            "iterations": own[0]["iterations"],
            "launches": own[0]["launches"],
            "setup_seconds": spread([run["setup_seconds"] for run in own]),
            "solve_seconds": spread([run["seconds"] for run in own]),
            "speedup": speedup(own, "seconds"),
            "total_speedup": speedup(own, "setup_seconds", "seconds"),
        }
        for name, own in runs.items()
    }
    fewer, more = figures["patched"]["launches"], figures["baseline"]["launches"]
    if sides["patched"].endpoints == 1 and not 0 < fewer < more:
        raise CheckError(f"patched made {fewer} launches, and the baseline {more}")
    return figures | {"meets_goal": figures["patched"]["speedup"]["median"] >= GOAL}


def plan_answers(bench: Bench, with_mpi: bool) -> Checks:
    """These may run side by side."""
    layouts = [Side(endpoints=3), Side(endpoints=3, merge_boxes=False)]
    if with_mpi:
        layouts += [Side("stock", processes=2), Side(processes=2), Side(processes=2, endpoints=2)]
        layouts += [Side(processes=2, endpoints=count, gpu_aware_mpi=True) for count in (1, 2)]
    else:
        layouts.append(Side(endpoints=3, gpu_aware_mpi=True))
    two = Side(processes=2) if with_mpi else Side(endpoints=2)
    apart = [replace(two, gathers=False, cycle=cycle) for cycle in ("stock", "compact")]
    cases = [(name, side) for name in VARIANTS for side in (PATCHED, UNMERGED)]
    cases += [("Jacobi", side) for side in (*layouts, SINGLE, COMPACT)]
    cases += [(name, COMPACT) for name in COMPACT_VARIANTS]
    cases += [
        ("odd period", apart[1]),
        ("drops", apart[1]),
        ("Jacobi", replace(COMPACT, endpoints=3)),
    ]
    cases += [(name, PATCHED) for name in KRYLOV_VARIANTS] + [("CBCG with ILU", two)]
    cases += [("long messages", side) for side in (*apart, replace(two, gpu_aware_mpi=True))]
    variants = VARIANTS | COMPACT_VARIANTS | KRYLOV_VARIANTS | {"long messages": WIDE}
    checks: Checks = {
        f"answer: {name}; {side}": partial(check_answer, bench, side, f"{SMALL} {variants[name]}")
        for name, side in cases
    }
    for side in (UNMERGED, COMPACT):
        checks[f"same bits: {side}"] = partial(check_repeats, bench, side)
    for tool in ("memcheck", "racecheck", "synccheck"):
        for side in (layouts[1] if tool == "memcheck" else PATCHED, COMPACT):
            checks[f"{tool}: {side}"] = partial(check_with_sanitizer, bench, side, tool, "")
        checks[f"{tool}: drops; {COMPACT}"] = partial(
            check_with_sanitizer, bench, COMPACT, tool, "problem=drops"
        )
    checks["memcheck: CBCG with ILU"] = partial(
        check_with_sanitizer, bench, PATCHED, "memcheck", KRYLOV_VARIANTS["CBCG with ILU"]
    )
    return checks


def plan_timings(bench: Bench, with_mpi: bool, cells: int, rounds: int) -> Checks:
    """Without MPI, two endpoints stand for two ranks, against the baseline on one."""
    sides = {"baseline": BASELINE, "patched": PATCHED, "compact": COMPACT}
    shared = {
        name: replace(side, processes=2) if with_mpi else replace(side, endpoints=2)
        for name, side in sides.items()
    }
    shared["baseline"] = shared["baseline"] if with_mpi else BASELINE
    paper = f"cells={cells},{cells},{cells} problem=laplace"
    large = f"cells={2 * cells},{2 * cells},{2 * cells} problem=plume"
    workloads = {
        "paper-32": (f"{paper} patches=4,4,4", sides | {"patched_unmerged": UNMERGED}),
        "paper-64": (f"{paper} patches=2,2,2", sides | {"patched_unmerged": UNMERGED}),
        "one-box, large": (large, sides | {"patched_single": SINGLE}),
        "drops": (f"{paper} problem=drops", sides),
        "one-box, large, two ranks": (f"{large} patches=1,1,2", shared),
    }
    return {
        f"speed: {name}": partial(measure, bench, problem, own, rounds)
        for name, (problem, own) in workloads.items()
    }


def describe(outcome: Json) -> str:
    for verdict in ("failed", "skipped"):
        if verdict in outcome:
            return f"{verdict}: {outcome[verdict]}"
    if "baseline" not in outcome:
        return "passed"
    return "".join(
        f"\n  {name:17} set-up {1e3 * own['setup_seconds']['median']:7.1f} ms,"
        f" solve {1e3 * own['solve_seconds']['median']:7.1f} ms,"
        f" together {own['total_speedup']['median']:6.2f}x;"
        f" {own['iterations']} iterations, {own['launches']} launches"
        for name, own in outcome.items()
        if isinstance(own, dict)
    )

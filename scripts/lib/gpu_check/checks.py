# SPDX-License-Identifier: Apache-2.0 OR MIT
"""What is checked. Each check returns its figures, or raises a CheckError."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial

from ..figures import CheckError, Json, spread
from .bench import BASELINE, PATCHED, UNMERGED, Bench, Side
from .building import cuda_home

GOAL = 1.5
SMALL = "cells=38,30,21 patches=3,2,2 problem=plume"
VARIANTS = {
    "Jacobi": "",
    "V(2,2) with skip": "npre=2 npost=2 skip=1",
    "periodic red-black": "periodic=1 stencil=full relax_type=2",
    "PFMG alone": "solver=pfmg problem=laplace",
    "rewritten matrix": "rewrite=1",
    "SMG": "preconditioner=smg cells=12,10,9",
}
WORKLOADS = {"paper-32": "patches=4,4,4", "paper-64": "patches=2,2,2"}


def check_answer(bench: Bench, side: Side, problem: str) -> Json:
    try:
        return {"iterations": bench.checked_solve(side, problem)["iterations"]}
    except CheckError as error:
        if "GPU-aware MPI was asked for" not in str(error):
            raise
        return {"skipped": "this MPI takes no device memory"}


def check_with_sanitizer(bench: Bench, side: Side, tool: str) -> Json:
    if bench.emulated:
        return {"skipped": "the device is emulated"}
    program = shutil.which("compute-sanitizer") or f"{cuda_home()}/bin/compute-sanitizer"
    problem = "cells=14,12,9 patches=2,1,2 problem=plume"
    # An MPI probes with calls that fail. Those that matter stop the run anyway.
    options = ("--tool", tool, "--error-exitcode", "1", "--report-api-errors", "no")
    bench.checked_solve(side, problem, (program, *options))
    return {}


def measure(bench: Bench, problem: str, rounds: int) -> Json:
    """The sides take turns. Each run times its second solve."""
    sides = {"baseline": BASELINE, "patched": PATCHED, "patched_unmerged": UNMERGED}
    runs: dict[str, list[Json]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, side in sides.items():
            runs[name].append(bench.checked_solve(side, f"{problem} solves=2"))
    figures: Json = {
        name: {
            "iterations": own[0]["iterations"],
            "launches": own[0]["launches"],
            "solve_seconds": spread([run["seconds"] for run in own]),
            "speedup": spread(
                [old["seconds"] / new["seconds"] for old, new in zip(runs["baseline"], own)]
            ),
        }
        for name, own in runs.items()
    }
    if bench.emulated:
        return {"iterations": figures["patched"]["iterations"]}
    fewer, more = figures["patched"]["launches"], figures["baseline"]["launches"]
    if not 0 < fewer < more:
        raise CheckError(f"patched made {fewer} launches, and the baseline {more}")
    return figures | {"meets_goal": figures["patched"]["speedup"]["median"] >= GOAL}


def plan(bench: Bench, with_mpi: bool, cells: int, rounds: int) -> dict[str, Callable[[], Json]]:
    layouts = [Side(endpoints=3), Side(endpoints=3, merge_boxes=False)]
    if with_mpi:
        layouts += [Side("stock", processes=2), Side(processes=2), Side(processes=2, endpoints=2)]
        layouts += [Side(processes=2, endpoints=count, gpu_aware_mpi=True) for count in (1, 2)]
    else:
        layouts.append(Side(endpoints=3, gpu_aware_mpi=True))
    cases = [(name, side) for name in VARIANTS for side in (PATCHED, UNMERGED)]
    cases += [("Jacobi", side) for side in layouts]
    checks: dict[str, Callable[[], Json]] = {
        f"answer: {name}; {side}": partial(check_answer, bench, side, f"{SMALL} {VARIANTS[name]}")
        for name, side in cases
    }
    for tool, side in [("memcheck", layouts[1]), ("racecheck", PATCHED), ("synccheck", PATCHED)]:
        checks[f"{tool}: {side}"] = partial(check_with_sanitizer, bench, side, tool)
    for name, patches in WORKLOADS.items():
        problem = f"cells={cells},{cells},{cells} {patches} problem=laplace"
        checks[f"speed: {name}"] = partial(measure, bench, problem, rounds)
    return checks


def describe(outcome: Json) -> str:
    for verdict in ("failed", "skipped"):
        if verdict in outcome:
            return f"{verdict}: {outcome[verdict]}"
    if "baseline" not in outcome:
        return "passed"
    speedup = outcome["patched"]["speedup"]
    return (
        f"{speedup['median']:.2f}x ({speedup['min']:.2f}-{speedup['max']:.2f}), goal {GOAL}x;"
        f" {outcome['patched']['launches']} launches against {outcome['baseline']['launches']}"
    )

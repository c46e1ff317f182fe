# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Turns the options into the results' skeleton: every comparison and command, with no runs yet."""

from __future__ import annotations

import argparse
import functools
import hashlib
import os
import shlex
from pathlib import Path

from ..figures import CheckError, Json
from .contenders import SINGLE, Contender, Field, with_switch
from .launchers import Launcher, Placement
from .workloads import METHOD, WORKLOADS

SCALING = ("strong", "weak")


@functools.cache
def fingerprint(program: Path) -> str:
    try:
        return hashlib.sha256(program.read_bytes()).hexdigest()
    except OSError as error:
        raise CheckError(f"cannot read {program}: {error.strerror}") from error


def doublings(most: int) -> list[int]:
    return [2**power for power in range(most.bit_length()) if 2**power < most] + [most]


def sizes_of(options: argparse.Namespace) -> list[tuple[int, int]]:
    """Nodes and cores. Without a list, a scaling study doubles up to all that it was given."""
    nodes, cores = options.nodes, options.cores
    if len(nodes) + len(cores) > 2:
        if options.study not in SCALING or min(len(nodes), len(cores)) > 1:
            raise CheckError("only strong and weak take a list, for --nodes or else for --cores")
    elif options.study in SCALING and (nodes[0] > 1 or options.gpus):
        nodes = doublings(nodes[0])
    elif options.study in SCALING:
        cores = doublings(cores[0])
    return [(node_count, core_count) for node_count in nodes for core_count in cores]


def problems_of(options: argparse.Namespace) -> dict[str, list[str]]:
    if not options.workload:
        return {shlex.join(options.problem): options.problem}
    names = list(WORKLOADS) if "all" in options.workload else options.workload
    return {name: f"{METHOD} {WORKLOADS[name]}".split() + options.problem for name in names}


def contenders_of(options: argparse.Namespace, cores: int) -> list[Contender]:
    for layout in options.layouts:
        if layout.processes * layout.endpoints * layout.team_size > cores:
            raise CheckError(f"the layout {layout} needs more than a node's {cores} cores")
    if options.gpus > cores:
        raise CheckError(f"{options.gpus} GPUs need as many cores, but a node has {cores}")
    field = Field(options.programs, cores, options.gpus, options.layouts)
    contenders = {
        "compare": field.for_comparison,
        "ladder": field.for_ladder,
        "search": field.for_search,
    }.get(options.study, field.for_scaling)()
    if options.brief and options.study == "compare" and not options.layouts:
        contenders = [one for one in contenders if one.name in ("stock", "patched", "compact")]
    for name, value in (("CYCLE", options.cycle), ("PRECISION", options.precision)):
        if value:
            contenders = [with_switch(one, f"HYPRE_EP_{name}", value) for one in contenders]
    if options.single:
        contenders.append(field.patched("patched, single", field.plain, SINGLE))
    for name, program in options.other:
        contenders.append(Contender(name, program, field.plain, stocks_algorithm=False))
    if len({contender.name for contender in contenders}) < len(contenders):
        raise CheckError("two contenders have the same name; see --other and --layouts")
    return contenders


def entry_of(contender: Contender, comparison: Json, gpus: int, launcher: Launcher) -> Json:
    """Variables go through env, since not every launcher hands them to other nodes."""
    layout, problem = contender.layout, comparison["arguments"]
    gpu_aware_mpi = "--gpu-aware-mpi" in problem
    placement = Placement(
        comparison["nodes"],
        layout.processes,
        comparison["cores"] // layout.processes,
        gpus,
        gpu_aware_mpi,
    )
    users = {name: value for name, value in os.environ.items() if name.startswith("HYPRE_EP_")}
    variables = dict(sorted((users | contender.switches).items()))
    variables["OMP_NUM_THREADS"] = str(layout.team_size)
    if gpu_aware_mpi:
        variables["MPICH_GPU_SUPPORT_ENABLED"] = "1"
    if "=" in str(contender.program):
        raise CheckError(f"env cannot start a program whose path holds '=': {contender.program}")
    is_patched = contender.stocks_algorithm and not contender.name.startswith("stock")
    cycle = variables.get("HYPRE_EP_CYCLE") if is_patched else None
    return {
        "name": contender.name,
        "processes": placement.total,
        "endpoints": layout.endpoints,
        "team_size": layout.team_size,
        "stocks_algorithm": contender.stocks_algorithm
        and cycle != "compact"
        and not contender.tuned,
        "cycle": cycle or "stock",
        "tuned": contender.tuned,
        "precision": variables.get("HYPRE_EP_PRECISION") or "double",
        "sha256": fingerprint(contender.program),
        "command": [
            *launcher.words(placement),
            *["env", *(f"{name}={value}" for name, value in variables.items())],
            *[str(contender.program), *problem, *(["--device"] if gpus else [])],
            *(["--tuned"] if contender.tuned else []),
            *["--endpoints", str(layout.endpoints), "--team-size", str(layout.team_size)],
            *["--json", "-"],
        ],
        "runs": [],
    }


def plan(options: argparse.Namespace) -> list[Json]:
    launcher = Launcher(options.launcher)
    sizes = sizes_of(options)
    smallest = sizes[0][0] * sizes[0][1]
    comparisons = []
    for name, problem in problems_of(options).items():
        for nodes, cores in sizes:
            comparison: Json = {"name": name, "arguments": problem, "nodes": nodes, "cores": cores}
            if options.study == "weak":
                if nodes * cores % smallest:
                    raise CheckError("in weak scaling, each size must be a multiple of the first")
                comparison["arguments"] = [*problem, "--grow", str(nodes * cores // smallest)]
            comparison["contenders"] = [
                entry_of(contender, comparison, options.gpus, launcher)
                for contender in contenders_of(options, cores)
            ]
            comparisons.append(comparison)
    return comparisons

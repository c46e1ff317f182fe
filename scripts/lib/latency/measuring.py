# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs the mini-app with its messages counted and delayed, or on the test cluster."""

from __future__ import annotations

import itertools
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from ..compare.jobs import output_of
from ..figures import Json, spread

ROOT = Path(__file__).resolve().parents[3]
METHOD = "--guess zero --setupFrequency 0 --maxiterations 5000 --tolerance 1e-8"
PFMG = "--solver cg --preconditioner pfmg"

# The program, and its switches.
LIBRARIES = {
    "stock": ("hypre-miniapp-stock", ""),
    "patched, no gathering or overlap": (
        "hypre-miniapp",
        "HYPRE_EP_GATHER_CELLS=0 HYPRE_EP_OVERLAP=never",
    ),
    "patched": ("hypre-miniapp", ""),
    "patched, gathering at 1024 cells": ("hypre-miniapp", "HYPRE_EP_GATHER_CELLS=1024"),
    "patched, gathering at 4096 cells": ("hypre-miniapp", "HYPRE_EP_GATHER_CELLS=4096"),
    "compact": ("hypre-miniapp", "HYPRE_EP_CYCLE=compact"),
    "compact, gathering at 1024 cells": (
        "hypre-miniapp",
        "HYPRE_EP_CYCLE=compact HYPRE_EP_GATHER_CELLS=1024",
    ),
}
# The library, and the solver.
ENTRANTS = {name: (name, PFMG) for name in LIBRARIES} | {
    "patched, CBCG": ("patched", "--solver cbcg --preconditioner pfmg")
}
DELAYS = (0, 100, 1000)
SOLVERS = ["cg pfmg", "cbcg pfmg", "cg ilu", "cbcg ilu"]


def cube(side: int, patches: str = "2,2,2") -> str:
    return f"--cells {side},{side},{side} --patches {patches}"


def on_two_hosts(line: list[str], delay: int) -> list[str]:
    """The hosts share this machine's cores, so each gets its own by hand."""
    cpus = sorted(os.sched_getaffinity(0))
    first, second = (
        ["-H", host, "-np", "1", "taskset", "-c", str(cpu), "env", *line]
        for host, cpu in (("host1", cpus[0]), ("host2", cpus[-1]))
    )
    cluster = [f"{ROOT}/scripts/test-cluster", "--delay", str(delay / 1000)]
    return [*cluster, "mpirun", "--bind-to", "none", *first, ":", *second]


@dataclass(frozen=True)
class Bench:
    programs: Path
    scratch: Path
    rounds: int
    on_cluster: bool

    def build_counter(self) -> None:
        source = ROOT / "tests/programs/counted_mpi.c"
        output_of(
            ["mpicc", "-O2", "-shared", "-fPIC", str(source), "-o", f"{self.scratch}/counter.so"]
        )

    def on_one_node(self, line: list[str], ranks: int, delay: int) -> list[str]:
        crowded = ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1"] * (ranks > 2)
        counter = [f"LD_PRELOAD={self.scratch}/counter.so", f"COUNTS={self.scratch}/rank"]
        command = ["mpirun", "--bind-to", "none", *crowded, "-np", str(ranks), "env", *counter]
        return [*command, f"DELAY_MICROSECONDS={delay}", *line]

    def line_of(self, library: str, arguments: str) -> list[str]:
        program, switches = LIBRARIES[library]
        return [*switches.split(), str(self.programs / program), *f"{arguments} --json -".split()]

    def run(self, library: str, arguments: str, delay: int) -> Json:
        line = self.line_of(library, arguments)
        command = on_two_hosts(line, delay) if self.on_cluster else self.on_one_node(line, 2, delay)
        result: Json = json.loads(output_of(command))
        return result

    def counts(self, entrant: tuple[str, str], grid: str, ranks: int) -> Json:
        """The busiest rank's, in one iteration."""

        def in_iterations(count: int) -> list[Json]:
            fixed = f"{METHOD} {grid} {entrant[1]} --timesteps 1 --tolerance 0"
            line = self.line_of(entrant[0], f"{fixed} --maxiterations {count}")
            output_of(self.on_one_node(line, ranks, 0))
            return [
                json.loads((self.scratch / f"rank.{rank}").read_text()) for rank in range(ranks)
            ]

        fewer, more = in_iterations(1), in_iterations(2)
        return {key: max(new[key] - old[key] for old, new in zip(fewer, more)) for key in more[0]}

    def link(self, delay: int) -> Json:
        """The time of a short message. The counter adds just what it is told."""
        seconds = 1e-6 * delay
        if self.on_cluster:
            shortest = self.run("stock", "--ping-pong", delay)["ping_pong"][0]
            seconds = shortest["points"][0]["round_trip_seconds"] / 2
        return {"delay_microseconds": delay, "one_way_seconds": seconds}

    def in_turn(self, entrants: dict[str, tuple[str, str]], side: int, delay: int) -> list[Json]:
        """Each entrant is a library and its arguments. Times are for one solve."""
        print(f"{side}^3 cells, {delay} us", file=sys.stderr, flush=True)
        steps = max(1, 64 // side) ** 2 if delay < 1000 else 1
        runs: dict[str, list[Json]] = {name: [] for name in entrants}
        for _, (name, (library, line)) in itertools.product(range(self.rounds), entrants.items()):
            arguments = f"{METHOD} {cube(side)} {line} --timesteps {steps}"
            runs[name].append(self.run(library, arguments, delay))
        return [
            {
                "name": name,
                "side": side,
                "delay_microseconds": delay,
                "iterations": sum(step["iterations"] for step in own[0]["steps"]) / steps,
                "setup_seconds": spread([run["setup_seconds"] for run in own]),
                "solve_seconds": spread([run["solve_seconds"] / steps for run in own]),
            }
            for name, own in runs.items()
        ]

    def against_latency(self) -> list[Json]:
        points = []
        for side in (32, 64, 128):
            counts = {name: self.counts(one, cube(side), 2) for name, one in ENTRANTS.items()}
            for delay in DELAYS:
                timed = self.in_turn(ENTRANTS, side, delay)
                points += [point | counts[point["name"]] for point in timed]
        return points

    def solvers(self) -> list[Json]:
        line = "--problem bubble --solver {} --preconditioner {}"
        entrants = {name: ("patched", line.format(*name.split())) for name in SOLVERS}
        cases = itertools.product((16, 32, 64), DELAYS)
        return [point for side, delay in cases for point in self.in_turn(entrants, side, delay)]

    def on_many_ranks(self) -> list[Json]:
        """One patch of 16^3 cells on each rank."""
        return [
            {"name": name, "ranks": across**3}
            | self.counts(
                ENTRANTS[name], cube(16 * across, f"{across},{across},{across}"), across**3
            )
            for across in (2, 4)
            for name in ("stock", "patched", "compact")
        ]

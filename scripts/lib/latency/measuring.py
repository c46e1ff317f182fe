# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs the mini-app on one node, under a shim that counts messages and delays them."""

from __future__ import annotations

import itertools
import json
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
    "patched, gathering at 4096 cells": ("hypre-miniapp", "HYPRE_EP_GATHER_CELLS=4096"),
}
SOLVERS = ["cg pfmg", "cbcg pfmg", "cg ilu", "cbcg ilu"]


def cube(side: int, patches: str = "2,2,2") -> str:
    return f"--cells {side},{side},{side} --patches {patches}"


@dataclass(frozen=True)
class Bench:
    programs: Path
    scratch: Path
    rounds: int

    def build_shim(self) -> None:
        source = ROOT / "tests/programs/counted_mpi.c"
        output_of(
            ["mpicc", "-O2", "-shared", "-fPIC", str(source), "-o", f"{self.scratch}/shim.so"]
        )

    def run(self, library: str, arguments: str, ranks: int = 2, delay: int = 0) -> Json:
        program, switches = LIBRARIES[library]
        crowded = ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1"] * (ranks > 2)
        shim = [f"LD_PRELOAD={self.scratch}/shim.so", f"COUNTS={self.scratch}/rank"]
        command = ["mpirun", "--bind-to", "none", *crowded, "-np", str(ranks), "env", *shim]
        command += [f"DELAY_MICROSECONDS={delay}", *switches.split(), str(self.programs / program)]
        result: Json = json.loads(output_of([*command, *f"{METHOD} {arguments} --json -".split()]))
        files = [self.scratch / f"rank.{rank}" for rank in range(ranks)]
        result["counts"] = [json.loads(file.read_text()) for file in files]
        return result

    def counts(self, library: str, grid: str, ranks: int) -> Json:
        """The busiest rank's, in one iteration of PCG with PFMG."""
        fixed = f"{grid} {PFMG} --timesteps 1 --tolerance 0 --maxiterations"
        fewer, more = (self.run(library, f"{fixed} {count}", ranks)["counts"] for count in (1, 2))
        return {key: max(new[key] - old[key] for old, new in zip(fewer, more)) for key in more[0]}

    def in_turn(self, entrants: dict[str, tuple[str, str]], side: int, delay: int) -> list[Json]:
        """Each entrant is a library and its arguments. Times are for one solve."""
        print(f"{side}^3 cells, {delay} us", file=sys.stderr, flush=True)
        steps = max(1, 64 // side) ** 2 if delay < 1000 else 1
        runs: dict[str, list[Json]] = {name: [] for name in entrants}
        for _, (name, (library, line)) in itertools.product(range(self.rounds), entrants.items()):
            runs[name].append(
                self.run(library, f"{cube(side)} {line} --timesteps {steps}", 2, delay)
            )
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
            counts = {name: self.counts(name, cube(side), 2) for name in LIBRARIES}
            for delay in (0, 20, 50, 100, 200) if side < 128 else (0, 200, 1000):
                timed = self.in_turn({name: (name, PFMG) for name in LIBRARIES}, side, delay)
                points += [point | counts[point["name"]] for point in timed]
        return points

    def solvers(self) -> list[Json]:
        line = "--problem bubble --solver {} --preconditioner {}"
        entrants = {name: ("patched", line.format(*name.split())) for name in SOLVERS}
        cases = itertools.product((16, 32, 64), (0, 100, 1000))
        return [point for side, delay in cases for point in self.in_turn(entrants, side, delay)]

    def on_many_ranks(self) -> list[Json]:
        """One patch of 16^3 cells on each rank."""
        return [
            {"name": name, "ranks": across**3}
            | self.counts(name, cube(16 * across, f"{across},{across},{across}"), across**3)
            for across in (2, 4)
            for name in ("stock", "patched")
        ]

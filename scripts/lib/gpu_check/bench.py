# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs the driver, and holds its answer to the baseline's."""

from __future__ import annotations

import array
import json
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from ..figures import ALLOW_ROOT, CheckError, Json
from .commands import output_of

TOLERANCE = 1e-8
METHOD = f"solver=cg preconditioner=pfmg tolerance={TOLERANCE} maxiterations=200"


@dataclass(frozen=True)
class Side:
    """A library, and how it is run."""

    library: str = "patched"
    device: bool = True
    merge_boxes: bool = True
    processes: int = 1
    endpoints: int = 1
    gpu_aware_mpi: bool = False
    cycle: str = "stock"
    precision: str = "double"
    gathers: bool = True

    def __str__(self) -> str:
        words = [self.library, f"{self.processes}x{self.endpoints}"]
        words += [] if self.merge_boxes else ["unmerged boxes"]
        words += [] if self.cycle == "stock" else [f"{self.cycle} cycle"]
        words += [] if self.precision == "double" else [f"{self.precision} precision"]
        words += [] if self.gathers else ["no gathering"]
        return ", ".join(words + (["GPU-aware MPI"] if self.gpu_aware_mpi else []))


CPU = Side("stock", device=False)
BASELINE = Side("stock")
PATCHED = Side()
UNMERGED = Side(merge_boxes=False)
SINGLE = Side(precision="single")
COMPACT = Side(cycle="compact")


@dataclass
class Bench:
    programs: Path
    scratch: Path
    launcher: list[str]
    emulated: bool
    references: dict[str, Json] = field(default_factory=dict)

    def solve(self, side: Side, problem: str, tool: tuple[str, ...] = ()) -> Json:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            return self.solve_in(Path(folder), side, problem, tool)

    def solve_in(self, folder: Path, side: Side, problem: str, tool: tuple[str, ...]) -> Json:
        env = ALLOW_ROOT | {
            "HYPRE_EP_MERGE_BOXES": str(int(side.merge_boxes)),
            "HYPRE_EP_CYCLE": side.cycle,
            "HYPRE_EP_PRECISION": side.precision,
            "HYPRE_EP_REPORT": "1",
        }
        env |= {} if side.gathers else {"HYPRE_EP_GATHER_CELLS": "0"}
        arguments = f"{METHOD} {problem} endpoints={side.endpoints}".split()
        if self.emulated:
            env["HYPRE_EP_EMULATE_DEVICE"] = "direct" if side.gpu_aware_mpi else "staged"
        else:
            arguments += [f"device={side.device:d}", f"gpu_aware_mpi={side.gpu_aware_mpi:d}"]
        launch = [*self.launcher, "-np", str(side.processes)] if side.processes > 1 else []
        program = [str(self.programs / side.library), f"answer={folder}/answer"]
        printed, report = output_of([*launch, *tool, *program, *arguments], env, 120)
        if side.library == "patched" and not re.search("preconditioner=(smg|ilu)", problem):
            kind = "compact" if side.cycle == "compact" else f"fused .* {side.precision}"
            if not re.search(f": {kind} .*, on the device", report) or "not the comp" in report:
                raise CheckError(f"{side} did not take the device's cycle: {report}")
            if side.cycle == "compact" and is_rough(problem) and "split aggregates" not in report:
                raise CheckError(f"{side} did not use its graph levels: {report}")
        # hypre prints these and goes on.
        if complaint := re.search(r"CUDA ERROR.*", printed):
            raise CheckError(f"{side}: {complaint[0]}")
        line = re.search(r"^\{.*\}$", printed, re.MULTILINE)
        if line is None:
            raise CheckError(f"{side} printed no result")
        outcome: Json = json.loads(line[0])
        outcome["values"] = array.array("d")
        for rank in range(side.processes * side.endpoints):
            outcome["values"].frombytes((folder / f"answer.{rank}").read_bytes())
        return outcome

    def checked_solve(self, side: Side, problem: str, tool: tuple[str, ...] = ()) -> Json:
        """Holds every cell to the baseline library's answer on the CPU."""
        # Stock has neither CBCG nor ILU.
        for_stock = re.sub(r"solver=cbcg|preconditioner=ilu", "", problem)
        if for_stock not in self.references:
            self.references[for_stock] = self.solve(CPU, for_stock)
        outcome = self.solve(side, problem, tool)
        # Stock's red-black sweep reads old ghosts across a period, and the series mends that.
        is_mended = "periodic=1" in problem and "relax_type=2" in problem
        same_method = for_stock == problem and not is_mended
        compare(side, outcome, self.references[for_stock], same_method)
        return outcome


def is_rough(problem: str) -> bool:
    return re.search("problem=(drops|lognormal|aquifer)", problem) is not None


def compare(side: Side, outcome: Json, expected: Json, same_method: bool = True) -> None:
    """The compact cycle must need no more iterations, and stock's as many, to within one."""
    extra = outcome["iterations"] - expected["iterations"] if same_method else 0
    if not outcome["converged"] or extra > 1 or (extra < -1 and side.cycle == "stock"):
        raise CheckError(
            f"{side} {'converged' if outcome['converged'] else 'gave up'} after"
            f" {outcome['iterations']} iterations, and the baseline took {expected['iterations']}"
        )
    allowed = 100 * TOLERANCE * max(map(abs, expected["values"]))
    if len(outcome["values"]) != len(expected["values"]) or not all(
        abs(one - other) <= allowed for one, other in zip(outcome["values"], expected["values"])
    ):
        raise CheckError(f"{side} gave another answer than the baseline")

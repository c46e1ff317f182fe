# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs the driver, and holds its answer to the CPU's."""

from __future__ import annotations

import array
import json
import re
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

    def __str__(self) -> str:
        words = [self.library, f"{self.processes}x{self.endpoints}"]
        words += [] if self.merge_boxes else ["unmerged boxes"]
        return ", ".join(words + (["GPU-aware MPI"] if self.gpu_aware_mpi else []))


CPU = Side("stock", device=False)
BASELINE = Side("stock")
PATCHED = Side()
UNMERGED = Side(merge_boxes=False)


@dataclass
class Bench:
    scratch: Path
    launcher: list[str]
    emulated: bool
    references: dict[str, Json] = field(default_factory=dict)

    def solve(self, side: Side, problem: str, tool: tuple[str, ...] = ()) -> Json:
        env = {"HYPRE_EP_MERGE_BOXES": str(int(side.merge_boxes)), "HYPRE_EP_REPORT": "1"}
        env |= ALLOW_ROOT
        arguments = f"{METHOD} {problem} endpoints={side.endpoints}".split()
        if self.emulated:
            env["HYPRE_EP_EMULATE_DEVICE"] = "direct" if side.gpu_aware_mpi else "staged"
        else:
            arguments += [f"device={side.device:d}", f"gpu_aware_mpi={side.gpu_aware_mpi:d}"]
        launch = [*self.launcher, "-np", str(side.processes)] if side.processes > 1 else []
        program = [str(self.scratch / side.library), f"answer={self.scratch}/answer"]
        printed, report = output_of([*launch, *tool, *program, *arguments], env, 120)
        wants_kernels = side.library == "patched" and "preconditioner=smg" not in problem
        if wants_kernels and ", on the device" not in report:
            raise CheckError(f"{side} did not take the device's cycle: {report}")
        # hypre prints these and goes on.
        if complaint := re.search(r"CUDA ERROR.*", printed):
            raise CheckError(f"{side}: {complaint[0]}")
        line = re.search(r"^\{.*\}$", printed, re.MULTILINE)
        if line is None:
            raise CheckError(f"{side} printed no result")
        outcome: Json = json.loads(line[0])
        outcome["values"] = array.array("d")
        for rank in range(side.processes * side.endpoints):
            part = self.scratch / f"answer.{rank}"
            outcome["values"].frombytes(part.read_bytes())
            part.unlink()
        return outcome

    def checked_solve(self, side: Side, problem: str, tool: tuple[str, ...] = ()) -> Json:
        """Holds every cell to the baseline library's answer on the CPU."""
        if problem not in self.references:
            self.references[problem] = self.solve(CPU, f"{problem} solves=1")
        expected, outcome = self.references[problem], self.solve(side, problem, tool)
        if not outcome["converged"] or abs(outcome["iterations"] - expected["iterations"]) > 1:
            raise CheckError(
                f"{side} {'converged' if outcome['converged'] else 'gave up'} after"
                f" {outcome['iterations']} iterations, and the CPU took {expected['iterations']}"
            )
        allowed = 100 * TOLERANCE * max(map(abs, expected["values"]))
        values = outcome.pop("values")
        if len(values) != len(expected["values"]) or not all(
            abs(one - other) <= allowed for one, other in zip(values, expected["values"])
        ):
            raise CheckError(f"{side} gave another answer than the CPU")
        return outcome

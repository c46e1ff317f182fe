# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Who takes part in each kind of study. The first is the baseline, and all use the same cores."""

from __future__ import annotations

import shutil
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..figures import CheckError


class Layout(NamedTuple):
    processes: int  # on each node
    endpoints: int = 1
    team_size: int = 1

    def __str__(self) -> str:
        return "x".join(map(str, self))


@dataclass(frozen=True)
class Contender:
    name: str
    program: Path
    layout: Layout
    switches: dict[str, str] = field(default_factory=dict)
    stocks_algorithm: bool = True
    tuned: bool = False


# Each keeps those before it.
RUNGS = {
    "vector loops": {"MERGE_COPIES": "0", "MERGE_BOXES": "0", "FUSED": "0", "PRECISION": "double"},
    "+ merged copies": {"MERGE_COPIES": "1"},
    "+ merged boxes": {"MERGE_BOXES": "1"},
    "+ fused cycle": {"FUSED": "1"},
}
COMPACT = {"HYPRE_EP_CYCLE": "compact"}
SINGLE = {"HYPRE_EP_PRECISION": "single"}


def with_switch(contender: Contender, name: str, value: str) -> Contender:
    """Stock has no choice, and a rung of the ladder keeps its own."""
    if contender.name.startswith("stock"):
        return contender
    return replace(contender, switches={name: value} | contender.switches)


def find_program(name: str, folder: Path | None) -> Path | None:
    here = Path(sys.argv[0]).resolve().parent
    for candidate in [folder] if folder else [here, here.parent / "build", here.parent]:
        if (candidate / name).is_file():
            return (candidate / name).resolve()
    found = None if folder else shutil.which(name)
    return Path(found).resolve() if found else None


def all_layouts(cores: int) -> list[Layout]:
    divisors = [count for count in range(cores, 0, -1) if cores % count == 0]
    return [
        Layout(processes, endpoints, cores // (processes * endpoints))
        for processes in divisors
        for endpoints in divisors
        if cores % (processes * endpoints) == 0
    ]


@dataclass(frozen=True)
class Field:
    """With GPUs, a node has one process for each, in place of one for each core."""

    folder: Path | None
    cores: int
    gpus: int
    layouts: list[Layout]

    def program(self, name: str) -> Path:
        found = find_program(name, self.folder)
        if found is None:
            raise CheckError(f"cannot find {name} in {self.folder or 'PATH'}; see --programs")
        return found

    @property
    def plain(self) -> Layout:
        return Layout(self.gpus or self.cores)

    @property
    def has_threads(self) -> bool:
        return self.cores > 1 and not self.gpus

    def stock(self) -> Contender:
        return Contender("stock", self.program("hypre-miniapp-stock"), self.plain)

    def patched(self, name: str, layout: Layout, switches: dict[str, str]) -> Contender:
        return Contender(name, self.program("hypre-miniapp"), layout, switches)

    def in_layouts(self, layouts: list[Layout]) -> list[Contender]:
        return [self.patched(f"patched, {layout}", layout, {}) for layout in layouts]

    def for_scaling(self) -> list[Contender]:
        if self.layouts:
            return [self.stock(), *self.in_layouts(self.layouts)]
        contenders = [self.stock(), self.patched("patched", self.plain, {})]
        if self.has_threads:
            contenders.append(self.patched("patched, endpoints", Layout(1, self.cores), {}))
        return contenders

    def for_comparison(self) -> list[Contender]:
        contenders = self.for_scaling()
        if self.has_threads:
            team = Layout(1, 1, self.cores)
            if openmp := find_program("hypre-miniapp-openmp", self.folder):
                contenders.insert(1, Contender("stock, OpenMP", openmp, team))
            if not self.layouts:
                contenders.append(self.patched("patched, team", team, {}))
        if not self.layouts:
            contenders.insert(1, replace(self.stock(), name="stock, tuned", tuned=True))
            contenders.append(self.patched("compact", self.plain, COMPACT))
        return contenders

    def for_search(self) -> list[Contender]:
        if self.gpus and not self.layouts:
            counts = range(1, min(4, self.cores // self.gpus) + 1)
            return [self.stock(), *self.in_layouts([Layout(self.gpus, count) for count in counts])]
        return [self.stock(), *self.in_layouts(self.layouts or all_layouts(self.cores))]

    def for_ladder(self) -> list[Contender]:
        contenders = [self.stock()]
        switches: dict[str, str] = {}
        for name, changes in RUNGS.items():
            switches = switches | {f"HYPRE_EP_{key}": value for key, value in changes.items()}
            contenders.append(self.patched(name, self.plain, switches))
        layout = self.plain
        if self.layouts or self.has_threads:
            layout = self.layouts[0] if self.layouts else Layout(1, self.cores)
            contenders.append(self.patched("+ threads", layout, switches))
        contenders.append(self.patched("+ single precision", layout, switches | SINGLE))
        return contenders

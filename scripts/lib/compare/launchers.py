# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The words that start a layout under each launcher. The mini-app pins threads inside the cores."""

from __future__ import annotations

import shlex
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..figures import CheckError

# With one of these, the user has taken placement in hand.
MPIRUN_PLACEMENT = {"bind-to", "map-by", "ppn", "N", "npernode", "oversubscribe", "rankfile"}


@dataclass(frozen=True)
class Placement:
    nodes: int
    processes: int  # on each node, as are the GPUs
    cores: int  # of each process
    gpus: int = 0
    gpu_aware_mpi: bool = False

    @property
    def total(self) -> int:
        return self.nodes * self.processes


class Launcher:
    """The user's own options come after ours, where the last one wins."""

    def __init__(self, line: str) -> None:
        try:
            self.program, *self.options = shlex.split(line)
        except ValueError as error:
            raise CheckError(f"--launcher '{line}' is not a command") from error

    def words(self, placement: Placement) -> list[str]:
        name = Path(self.program).name
        if name == "srun":
            return [self.program, *srun_options(placement), *self.options]
        if name == "jsrun":
            return [self.program, *jsrun_options(placement), *self.options]
        if name == "flux":
            own = self.options[1:] if self.options[:1] == ["run"] else self.options
            return [self.program, "run", *flux_options(placement), *own]
        return [self.program, *self.options, *self.mpirun_options(placement)]

    def mpirun_options(self, at: Placement) -> list[str]:
        count = ["-np", str(at.total)]
        if any(word.lstrip("-").partition("=")[0] in MPIRUN_PLACEMENT for word in self.options):
            return count
        if any(name in self.version for name in ("Open MPI", "OpenRTE", "Spectrum MPI")):
            return [
                *count,
                "--map-by",
                f"ppr:{at.processes}:node:PE={at.cores}",
                "--bind-to",
                "core",
            ]
        if "HYDRA" in self.version:
            return [*count, "-ppn", str(at.processes), "-bind-to", f"core:{at.cores}"]
        if "Intel(R) MPI" in self.version:  # it shares out a node's cores by itself
            return [*count, "-ppn", str(at.processes)]
        if self.version.startswith("mpiexec version"):  # HPE's PALS
            spread = f"-n {at.total} --ppn {at.processes} --depth {at.cores} --cpu-bind depth"
            return spread.split()
        return count

    @cached_property
    def version(self) -> str:
        try:
            return subprocess.run(
                [self.program, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
            ).stdout
        except OSError as error:
            raise CheckError(f"cannot run {self.program}: {error.strerror}") from error


def srun_options(at: Placement) -> list[str]:
    """GPUs go to the node, since giving them to tasks breaks CUDA's copies between processes."""
    return [
        f"--nodes={at.nodes}",
        f"--ntasks={at.total}",
        f"--ntasks-per-node={at.processes}",
        f"--cpus-per-task={at.cores}",
        "--threads-per-core=1",
        "--cpu-bind=cores",
        "--distribution=block:block",
        "--kill-on-bad-exit=1",
        *([f"--gpus-per-node={at.gpus}"] if at.gpus else []),
    ]


def gpus_of_a_process(launcher: str, at: Placement) -> int:
    if at.gpus % at.processes:
        raise CheckError(f"{launcher} cannot share {at.gpus} GPUs among {at.processes} processes")
    return at.gpus // at.processes


def flux_options(at: Placement) -> list[str]:
    """Each process still sees all of its node's GPUs, which is Flux's default."""
    return [
        *["-N", str(at.nodes), "-n", str(at.total), "-c", str(at.cores)],
        *(["-g", str(gpus_of_a_process("flux", at))] if at.gpus else []),
        *["-o", "cpu-affinity=per-task", "-o", "exit-on-error"],
    ]


def jsrun_options(at: Placement) -> list[str]:
    """Each process has a resource set to itself, and is bound to all of its cores."""
    return [
        *(["--smpiargs=-gpu"] if at.gpu_aware_mpi else []),
        f"--nrs={at.total}",
        f"--rs_per_host={at.processes}",
        "--tasks_per_rs=1",
        f"--cpu_per_rs={at.cores}",
        f"--gpu_per_rs={gpus_of_a_process('jsrun', at)}",
        "--bind=rs",
    ]

# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Builds results/scaling.c for SimGrid's SMPI, and runs it on a simulated fat tree."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from .figures import CheckError, Json

ROOT = Path(__file__).resolve().parents[2]

# The library and the cycle of each.
CONTENDERS = {
    "stock": ("stock", "stock"),
    "relinked": ("patched", "stock"),
    "compact": ("patched", "compact"),
}
WRAPPED = ("malloc", "calloc", "realloc", "free")
TOLERANCE = 1e-8

# One rank on each node, and 16 nodes on each switch. A message crosses four links between two.
PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="nodes" prefix="n" suffix="" radical="0-{last}" speed="1Gf"
           bw="12.5GBps" lat="0.375us"
           topology="FAT_TREE" topo_parameters="2;16,{switches};1,16;1,1"/>
</platform>
"""
SETTINGS = {
    "smpi/host-speed": "1Gf",  # computing takes as long as it does here
    "smpi/cpu-threshold": "0",
    "smpi/lat-factor": "0:1",
    "smpi/bw-factor": "0:1",
    "smpi/coll-selector": "mpich",
    "smpi/privatization": "dlopen",
    "smpi/async-small-thresh": "65536",  # a short message leaves before its receive is posted
    "smpi/grow-injected-times": "no",  # all ranks would share one growing pause
    "contexts/stack-size": "1024",
}


class Case(NamedTuple):
    problem: str
    side: int
    ranks: int


def output_of(command: list[str | Path], **variables: str) -> str:
    done = subprocess.run(
        command, env={**os.environ, **variables}, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise CheckError(f"{Path(command[0]).name} failed:\n{done.stderr[-2000:]}")
    return done.stdout


class Simulator:
    def __init__(self, folder: Path, flags: str, names: list[str]) -> None:
        if shutil.which("smpicc") is None:
            raise CheckError("smpicc is not on the PATH; Debian has it in libsimgrid-dev")
        self.folder = folder
        for library in dict.fromkeys(CONTENDERS[name][0] for name in names):
            self.build(library, flags)

    def build(self, library: str, given_flags: str) -> None:
        """Each rank loads a copy of the program, so that none shares hypre's globals."""
        folder = self.folder / library
        flags = f"{given_flags} -fPIC -fno-gnu-unique -DSMPI_NO_OVERRIDE_MALLOC"
        flags += " -ffunction-sections -fdata-sections"
        options = ["--disable-fortran", "CC=smpicc", f"CFLAGS={flags}"]
        output_of(
            [ROOT / "scripts/build-hypre", "--struct-only", library, folder, *options],
            SMPI_PRETEND_CC="1",
            MAKEFLAGS=f"-j{os.cpu_count()}",
        )
        wrapped = ",".join(f"--wrap={name}" for name in WRAPPED)
        inputs = [ROOT / "results/scaling.c", folder / "struct/libHYPRE.a"]
        linking = [f"-Wl,--exclude-libs,ALL,--gc-sections,-Bsymbolic,-z,now,{wrapped}", "-lm", "-s"]
        program = folder / "scaling"
        output_of(
            ["smpicc", *flags.split(), f"-I{folder}/include", *inputs, *linking, "-o", program]
        )

    def run(self, name: str, case: Case, computes: bool = True) -> Json:
        library, cycle = CONTENDERS[name]
        # Only stock polls in the calls that are timed, and long polls are quicker to simulate.
        poll = "2e-7" if name == "stock" else "1e-3"
        with tempfile.TemporaryDirectory() as scratch:
            switches = max(-(-case.ranks // 16), 2)
            platform = Path(scratch, "platform.xml")
            platform.write_text(PLATFORM.format(last=16 * switches - 1, switches=switches))
            hosts = Path(scratch, "hosts")
            hosts.write_text("".join(f"n{rank}\n" for rank in range(case.ranks)))
            settings = {**SETTINGS, "smpi/test": poll, "smpi/iprobe": poll, "smpi/tmpdir": scratch}
            if not computes:
                settings["smpi/simulate-computation"] = "no"
            command: list[str | Path] = ["smpirun", "-np", str(case.ranks), "-platform", platform]
            command += [
                "-hostfile",
                hosts,
                *(f"--cfg={key}:{value}" for key, value in settings.items()),
            ]
            command += [self.folder / library / "scaling", case.problem, str(case.side)]
            command += [str((200 * case.side**3 + 500_000) * (1 if name == "compact" else 2))]
            figures = output_of(command, HYPRE_EP_CYCLE=cycle).split()
        names = ("true_residual", "setup_seconds", "solve_seconds", "most_bytes", "mean_bytes")
        run: Json = {"iterations": int(figures[0]), **dict(zip(names, map(float, figures[1:])))}
        if not run["true_residual"] < 1.1 * TOLERANCE:
            raise CheckError(f"{name} left a true residual of {run['true_residual']} on {case}")
        return run

# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs the jobs of hypre's own regression suite."""

import shutil

from builds import DRIVERS
from helpers import PROGRAMS, run

STRUCT_JOBS = sorted(f"TEST_struct/{path.stem}" for path in DRIVERS.glob("TEST_struct/*.jobs"))


def runs_of(job):
    lines = (DRIVERS / f"{job}.jobs").read_text().splitlines()
    return sum(line.startswith("mpirun") for line in lines)


def make_folder(parent):
    folder = parent / "src/test"
    for suite in ("TEST_struct", "TEST_sstruct", "TEST_ij"):
        shutil.copytree(DRIVERS / suite, folder / suite)
    for script in ("runtest.sh", "runcheck.sh"):
        shutil.copy(DRIVERS / script, folder)
    return folder


def outputs_of(folder, job, ranks, env=None):
    for old in folder.glob(f"{job}.out*"):
        old.unlink()
    launcher = f"{PROGRAMS}/launch-ranks {ranks}"
    run("./runtest.sh", "-mpi", launcher, f"{job}.sh", cwd=folder, env=env)
    # A job's script also writes summaries, under names like those of the runs' outputs.
    named = (DRIVERS / f"{job}.jobs").read_text().replace(">", " ").split()
    paths = sorted(path for path in folder.glob(f"{job}.out.*") if path.name in named)
    outputs = [path.read_text() for path in paths]
    assert sum(output != "" for output in outputs) == runs_of(job)
    return "".join(outputs)

# SPDX-License-Identifier: Apache-2.0 OR MIT
"""hypre's own regression runs, with its unmodified drivers, on processes and on endpoints."""

import shutil

import pytest
from builds import DRIVERS, Build
from helpers import PROGRAMS, run

STRUCT_JOBS = sorted(f"TEST_struct/{path.stem}" for path in DRIVERS.glob("TEST_struct/*.jobs"))
SAMPLE = [
    *(f"TEST_sstruct/{job}" for job in ("amr2d", "maxwell", "sharedpart", "solvers")),
    *(f"TEST_ij/{job}" for job in ("air", "assembly", "coarsening", "default", "interp")),
]


def runs_of(job):
    lines = (DRIVERS / f"{job}.jobs").read_text().splitlines()
    return sum(line.startswith("mpirun") for line in lines)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hypre") / "src/test"
    for suite in ("TEST_struct", "TEST_sstruct", "TEST_ij"):
        shutil.copytree(DRIVERS / suite, folder / suite)
    for script in ("runtest.sh", "runcheck.sh"):
        shutil.copy(DRIVERS / script, folder)
    for driver in ("struct", "struct_migrate", "sstruct", "maxwell_unscaled", "ij", "ij_assembly"):
        Build(folder).program(driver)
    return folder


def check_job(folder, job, ranks):
    for old in folder.glob(f"{job}.out*"):
        old.unlink()
    run("./runtest.sh", "-mpi", f"{PROGRAMS}/launch-ranks {ranks}", f"{job}.sh", cwd=folder)
    assert (folder / f"{job}.err").read_text() == ""
    assert sum(path.stat().st_size > 0 for path in folder.glob(f"{job}.out.*")) == runs_of(job)


def test_all_struct_runs_are_here():
    assert sum(runs_of(job) for job in STRUCT_JOBS) == 188


@pytest.mark.parametrize("ranks", ["processes", "threads", "mixed"])
@pytest.mark.parametrize("job", STRUCT_JOBS)
def test_struct_job(folder, job, ranks):
    check_job(folder, job, ranks)


@pytest.mark.parametrize("ranks", ["threads", "mixed"])
@pytest.mark.parametrize("job", SAMPLE)
def test_other_job(folder, job, ranks):
    check_job(folder, job, ranks)


@pytest.mark.parametrize(
    ("arguments", "report"),
    [
        ("-solver 1", "PFMG: fused cycle"),
        ("-solver 1 -relax 2 -d 2", "PFMG: fused cycle"),
        ("-solver 11", "PCG: fused loop, with the PFMG cycle"),
        ("-solver 41", "PFMG: fused cycle"),
        ("-solver 31", "PFMG: fused cycle"),
        ("-solver 3", "PFMG: stock cycle: the matrix has constant coefficients"),
    ],
)
def test_the_driver_takes_the_fused_path(folder, arguments, report):
    command = ["mpirun", "-np", 2, folder / "struct", "-P", 2, 1, 1, *arguments.split()]
    assert report in run(*command, env={"HYPRE_EP_REPORT": "1"}).stderr

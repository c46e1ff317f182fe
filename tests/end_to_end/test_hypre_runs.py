# SPDX-License-Identifier: Apache-2.0 OR MIT
"""hypre's own Struct regression runs, on the patched library."""

import shutil

import pytest
from helpers import PATCHED, run

TESTS = PATCHED / "tree/src/test"
JOBS = sorted(path.stem for path in (TESTS / "TEST_struct").glob("*.jobs"))


def runs_of(job):
    return sum(
        line.startswith("mpirun")
        for line in (TESTS / "TEST_struct" / f"{job}.jobs").read_text().splitlines()
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hypre") / "src/test"
    shutil.copytree(TESTS / "TEST_struct", folder / "TEST_struct")
    for script in ("runtest.sh", "runcheck.sh"):
        shutil.copy(TESTS / script, folder)
    for driver in ("struct", "struct_migrate"):
        run(
            "mpicc",
            "-O1",
            "-DHYPRE_TIMING",
            f"-I{PATCHED}/include",
            TESTS / f"{driver}.c",
            "-o",
            folder / driver,
            f"-L{PATCHED}/lib",
            "-lHYPRE",
            "-lm",
        )
    return folder


def test_all_runs_are_here():
    assert sum(runs_of(job) for job in JOBS) == 188


@pytest.mark.parametrize("job", JOBS)
def test_job(folder, job):
    run("./runtest.sh", "-mpi", "mpirun -np", f"TEST_struct/{job}.sh", cwd=folder)
    assert (folder / f"TEST_struct/{job}.err").read_text() == ""
    outputs = [
        path for path in (folder / "TEST_struct").glob(f"{job}.out.*") if path.stat().st_size > 0
    ]
    assert len(outputs) == runs_of(job)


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

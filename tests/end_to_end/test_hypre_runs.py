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

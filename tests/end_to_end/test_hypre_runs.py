# SPDX-License-Identifier: Apache-2.0 OR MIT
"""hypre's own regression runs, with its unmodified drivers, on processes and on endpoints."""

import pytest
from builds import DRIVERS, Build, convergence
from helpers import BUILD, run
from regression import STRUCT_JOBS, make_folder, outputs_of

OTHER_DRIVERS = ("sstruct", "maxwell_unscaled", "ij")
release = pytest.mark.release
LONGER_JOBS = "sstruct/amr2d sstruct/maxwell sstruct/solvers ij/air ij/coarsening"
SAMPLE = [
    *("TEST_sstruct/addtovalues", "TEST_ij/default"),
    *(pytest.param(f"TEST_{job}", marks=release) for job in LONGER_JOBS.split()),
]
DEVICE = {"HYPRE_EP_EMULATE_DEVICE": "staged"}


def is_for_ci(job, ranks):
    """Every third job, in turn on endpoints and on processes. These two take minutes."""
    is_long = job.endswith(("emptyproc", "periodic"))
    return not is_long and ranks == {0: "mixed", 3: "processes"}.get(STRUCT_JOBS.index(job) % 6)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = make_folder(tmp_path_factory.mktemp("patched"))
    for driver in ("struct", "struct_migrate", *OTHER_DRIVERS):
        Build(folder).program(driver)
    return folder


@pytest.fixture(scope="module")
def stock_folder(tmp_path_factory):
    folder = make_folder(tmp_path_factory.mktemp("stock"))
    for driver in OTHER_DRIVERS:
        Build(folder, BUILD / "hypre/stock").link(driver, [DRIVERS / f"{driver}.c"])
    return folder


@pytest.mark.parametrize(
    ("job", "ranks"),
    [
        pytest.param(job, ranks, marks=[] if is_for_ci(job, ranks) else release)
        for job in STRUCT_JOBS
        for ranks in ("processes", "threads", "mixed")
    ],
)
def test_struct_job(folder, job, ranks):
    outputs_of(folder, job, ranks)
    assert (folder / f"{job}.err").read_text() == ""


@pytest.mark.parametrize("job", SAMPLE)
def test_other_job(folder, stock_folder, job):
    """Stock itself misses the last digits that hypre has saved for these, so it is the measure."""
    expected = convergence(outputs_of(stock_folder, job, "processes"))
    for ranks in ("threads", "mixed"):
        assert convergence(outputs_of(folder, job, ranks)) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "job", ["TEST_struct/pfmgbase3d", pytest.param("TEST_struct/periodic", marks=release)]
)
def test_struct_job_on_the_emulated_device(folder, job):
    outputs_of(folder, job, "threads", DEVICE)
    assert (folder / f"{job}.err").read_text() == ""


def test_sstruct_accumulates_on_the_emulated_device(folder):
    job = "TEST_sstruct/addtovalues"
    expected = convergence(outputs_of(folder, job, "threads"))
    on_device = convergence(outputs_of(folder, job, "threads", DEVICE))
    assert on_device == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("arguments", "report"),
    [
        ("-solver 1", "PFMG: fused cycle"),
        ("-solver 1 -relax 2 -d 2", "PFMG: fused cycle"),
        ("-solver 11", "PCG: fused loop, with the PFMG cycle"),
        ("-solver 41", "PFMG: fused cycle"),
        ("-solver 31", "PFMG: fused cycle"),
        ("-solver 3", "PFMG: fused cycle"),
        ("-solver 0", "SMG: stock line solves"),
    ],
)
def test_the_driver_takes_the_fused_path(folder, arguments, report):
    command = ["mpirun", "-np", 2, folder / "struct", "-P", 2, 1, 1, *arguments.split()]
    assert report in run(*command, env={"HYPRE_EP_REPORT": "1"}).stderr

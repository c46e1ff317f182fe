# SPDX-License-Identifier: Apache-2.0 OR MIT
"""mpirun, srun and sbatch for real, and the other launchers' command lines."""

import contextlib
import json
import os
import re
import shlex
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import slurm
from helpers import BUILD, CORES, ELBOW, EXAMPLES, SCRIPTS, fails, run

COMPARE = BUILD / "hypre-compare"
WITH_PROGRAMS = {"PATH": f"{BUILD}:{slurm.SEARCH_PATH}"}
two_cores = pytest.mark.skipif(CORES < 2, reason="needs two cores")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if not slurm.IS_INSTALLED:
        pytest.skip("no Slurm")
    with slurm.running_slurm(tmp_path_factory.mktemp("slurm")) as env:
        yield env | WITH_PROGRAMS


def commands(*arguments, env=None):
    lines = run(*arguments, "--dry-run", env=WITH_PROGRAMS | (env or {})).stdout.splitlines()
    return [shlex.split(line) for line in lines]


def launch_of(command):
    return " ".join(command[: command.index("env")])


def busy_threads(marker):
    """The CPUs that the kernel allows each running thread of the mini-apps with this argument."""
    allowed = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            words = (process / "cmdline").read_bytes().decode(errors="replace").split("\0")
            if marker in words and "hypre-miniapp" in words[0]:
                allowed += [
                    os.sched_getaffinity(int(task.name))
                    for task in (process / "task").iterdir()
                    if (task / "stat").read_text().rpartition(")")[2].split()[0] == "R"
                ]
    return allowed


def assert_threads_get_a_core_each(command, env, marker):
    def core_of(cpu):
        return Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text()

    spread_out = False
    with ThreadPoolExecutor() as pool:
        job = pool.submit(run, *command, env=env)
        while not job.done() and not spread_out:
            pinned = {core_of(*cpus) for cpus in busy_threads(marker) if len(cpus) == 1}
            spread_out = len(pinned) == 2
            time.sleep(0.01)
    assert "too few cores" not in job.result().stderr
    assert spread_out, command


@two_cores
@pytest.mark.parametrize("launcher", ["mpirun", "srun"])
def test_every_contenders_threads_land_on_distinct_cores(launcher, request, tmp_path):
    env = request.getfixturevalue("cluster") if launcher == "srun" else {}
    marker = tmp_path / "in.ups"
    marker.write_text((EXAMPLES / "inputs/furnace.ups").read_text())
    problem = [marker, "--cells", "64,64,64", "--patches", "2,2,2", "--timesteps", 6]
    contenders = commands(COMPARE, *problem, "--cores", 2, "--launcher", launcher)
    assert len(contenders) == 7
    for command in contenders:
        assert_threads_get_a_core_each(command, env, str(marker))


@two_cores
@pytest.mark.release
def test_a_batch_job_runs_a_search(cluster, tmp_path):
    study = ["search", ELBOW, "--cores", 2, "--rounds", 1, "--json", "out.json"]
    job = ["--wait", "--output=log", EXAMPLES / "jobs/compare.slurm"]
    done = run("sbatch", *job, *study, env=cluster, cwd=tmp_path, check=False)
    assert (done.returncode, "best: patched" in (tmp_path / "log").read_text()) == (0, True)
    entries = json.loads((tmp_path / "out.json").read_text())["comparisons"][0]["contenders"]
    assert [(entry["command"][0], len(entry["runs"])) for entry in entries] == [("srun", 1)] * 4


def test_a_launcher_that_starts_too_few_processes_is_noticed(tmp_path):
    (tmp_path / "mpiexec").write_text('#!/bin/sh\n[ "$1" = -np ] && shift 2 && exec "$@"\n')
    (tmp_path / "mpiexec").chmod(0o755)
    message = fails(COMPARE, ELBOW, "--cores", 2, "--launcher", tmp_path / "mpiexec")
    assert "MPI saw 1 of 2 processes" in message


def test_a_job_that_lands_on_too_few_nodes_is_noticed():
    message = fails(
        COMPARE, ELBOW, "--nodes", 2, "--cores", 1, "--launcher", "mpirun --oversubscribe"
    )
    assert f"each of 2 node(s), but they ran on 1 (2 on {socket.gethostname()})" in message


def test_a_launcher_that_hangs_is_stopped_and_the_run_is_named(tmp_path):
    """Its child outlives it, as one that waits for a lost node does."""
    (tmp_path / "launch").write_text("#!/bin/sh\nsleep 8 &\nwait\n")
    (tmp_path / "launch").chmod(0o755)
    message = fails(COMPARE, ELBOW, "--cores", 1, "--timeout", 1, "--launcher", tmp_path / "launch")
    assert re.search(r"stopped after 1 s; a link .*\(run 1 of \d+, .* round 1: stock\)$", message)
    assert "launch to run 'stock' on 1 process(es): 0 s so far, of at most 1" in message


def test_a_first_run_has_a_limit(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    from lib.compare.jobs import time_limit

    assert 600 < time_limit(["mpirun"]) < time_limit(["srun"]) < 10**6


@two_cores
@pytest.mark.parametrize("variable", ["PBS_NODEFILE", "LSB_MCPU_HOSTS"])
def test_a_job_with_fewer_slots_than_cores_runs(tmp_path, variable):
    """Open MPI learns of the slots from a host file here, and from the scheduler there."""
    host = socket.gethostname()
    (tmp_path / "nodes").write_text(f"{host}\n")
    (tmp_path / "hosts").write_text(f"{host} slots=1\n")
    env = {
        "OMPI_MCA_orte_default_hostfile": str(tmp_path / "hosts"),
        "OMPI_MCA_rmaps_base_oversubscribe": "0",
    }
    command = [COMPARE, ELBOW, "--rounds", 1, "--brief"]
    assert "slots" in fails(*command, env=env)
    run(
        *command,
        env=env | {variable: str(tmp_path / "nodes") if "PBS" in variable else f"{host} 1"},
    )


def test_flux_is_asked_for_its_nodes_and_cores(tmp_path):
    (tmp_path / "flux").write_text('#!/bin/sh\n[ "$1 $2" = "resource list" ] && echo 3 24\n')
    (tmp_path / "flux").chmod(0o755)
    env = {
        "FLUX_URI": "local:///flux",
        "SLURM_JOB_NUM_NODES": "5",
        "PATH": f"{tmp_path}:{WITH_PROGRAMS['PATH']}",
    }
    binding = "-o cpu-affinity=per-task -o exit-on-error"
    for command in ([COMPARE], [EXAMPLES / "jobs/compare.flux"]):
        assert (
            launch_of(commands(*command, ELBOW, env=env)[0])
            == f"flux run -N 3 -n 24 -c 1 {binding}"
        )
    on_gpus = commands(COMPARE, ELBOW, "--gpus", 2, "--launcher", "flux run -q debug", env=env)[0]
    assert launch_of(on_gpus) == f"flux run -N 3 -n 6 -c 4 -g 1 {binding} -q debug"


@pytest.mark.parametrize(
    ("version", "variable", "options"),
    [
        ("Intel(R) MPI Library for Linux* OS", "LSB_MCPU_HOSTS", "-np 6 -ppn 2"),
        ("mpiexec version 1.8.0", "PBS_NODEFILE", "-n 6 --ppn 2 --depth 4 --cpu-bind depth"),
    ],
)
def test_other_launchers_are_told_of_the_jobs_nodes(tmp_path, version, variable, options):
    for name in ("mpirun", "mpiexec"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{version}'\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "nodes").write_bytes(b"a\r\na\r\nb\r\n\r\nc")
    jobs = {"LSB_MCPU_HOSTS": "a 8 b 8 c 8", "PBS_NODEFILE": str(tmp_path / "nodes")}
    env = {variable: jobs[variable], "PATH": f"{tmp_path}:{WITH_PROGRAMS['PATH']}"}
    last = commands(COMPARE, ELBOW, "--cores", 8, "--layouts", "2x4x1", env=env)[-1]
    assert launch_of(last).partition(" ")[2] == options


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("jobs/*.lsf")), ids=lambda path: path.name)
def test_lsf_scripts_are_submitted_on_bsubs_input(script):
    assert re.search(rf"bsub .* < {script.name}\n", script.read_text())


@two_cores
def test_hydra_takes_its_options():
    command = commands(COMPARE, ELBOW, "--cores", 2, "--launcher", "mpirun.mpich")[-2]
    assert launch_of(command) == "mpirun.mpich -np 1 -ppn 1 -bind-to core:2"
    assert int(run(*launch_of(command).split(), "nproc").stdout) >= 2


def test_srun_gives_gpus_to_the_node():
    arguments = [ELBOW, "--cores", 64, "--gpus", 4, "--gpu-aware-mpi"]
    stock, *_ = commands(COMPARE, *arguments, env={"SLURM_JOB_NUM_NODES": "3"})
    expected = "srun --nodes=3 --ntasks=12 --ntasks-per-node=4 --cpus-per-task=16 --gpus-per-node=4"
    assert {*expected.split(), "MPICH_GPU_SUPPORT_ENABLED=1", "--device"} < set(stock)


def test_jsrun_gets_summits_resource_sets_from_the_allocation(tmp_path):
    (tmp_path / "jsrun").write_text('#!/bin/sh\necho "$@" >&2\nexit 1\n')
    (tmp_path / "jsrun").chmod(0o755)
    env = {"LSB_MCPU_HOSTS": "batch1 1 a01n01 42 a01n02 42 ", "INPUT": str(ELBOW), "GPUS": "6"}
    env["PATH"] = f"{tmp_path}:{WITH_PROGRAMS['PATH']}"
    assert (
        "\n--smpiargs=-gpu --nrs=12 --rs_per_host=6 --tasks_per_rs=1 --cpu_per_rs=7 --gpu_per_rs=1"
        " --bind=rs env " in fails(EXAMPLES / "jobs/compare.lsf", env=env, cwd=tmp_path)
    )


@pytest.mark.parametrize(
    ("script", "series", "ranks", "cells"),
    [("paper-cpu.slurm", "large", 256 * 16, 2048**3), ("paper-gpu.lsf", "weak", 512, 1024**3)],
)
def test_the_papers_series_end_with_whole_patches_on_every_rank(script, series, ranks, cells):
    words = [series] if script.endswith("slurm") else []
    last = commands(EXAMPLES / "jobs" / script, *words, env={"SERIES": series})[-1]
    problem = last[last.index(str(BUILD.resolve() / "hypre-miniapp")) :]
    problem = [word for word in problem if word not in ("--device", "--gpu-aware-mpi")]
    count = next(word for word in last if word.startswith(("--ntasks=", "--nrs=")))
    result = json.loads(run(*problem, "--dry-run", "--processes", count.partition("=")[2]).stdout)
    assert (result["processes"] * result["endpoints"], result["cells"]) == (ranks, cells)
    assert result["prediction"]["imbalance"] == 1

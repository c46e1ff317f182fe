# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Across a network. scripts/check-release runs these inside scripts/test-cluster."""

import json
import os
import re

import pytest
from builds import Build
from helpers import BUILD, ELBOW, EXAMPLES, fails, miniapp, run
from regression import STRUCT_JOBS, make_folder, outputs_of

HOSTS = int(os.environ.get("TEST_CLUSTER_HOSTS", "0"))
pytestmark = [
    pytest.mark.release,
    pytest.mark.skipif(HOSTS < 4, reason="needs scripts/test-cluster --hosts 4"),
]
COMPARE = BUILD / "hypre-compare"
NAMES = [f"host{number + 1}" for number in range(HOSTS)]
PCG = ["--solver", "cg", "--preconditioner", "pfmg", "--tolerance", 1e-8]
PROBLEM = ["--cells", "48,40,36", "--patches", "4,2,2", "--problem", "plume", *PCG]
PROBLEM += ["--timesteps", 2, "--setupFrequency", 0]


@pytest.fixture(autouse=True)
def _neighbours_on_other_hosts(monkeypatch):
    monkeypatch.setenv("OMPI_MCA_rmaps_base_mapping_policy", "node")
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    build = Build(make_folder(tmp_path_factory.mktemp("programs")))
    for driver in ("struct", "struct_migrate"):
        build.program(driver)
    return build


def test_the_miniapp_says_where_its_ranks_ran():
    hosts = miniapp(*PROBLEM, processes=5)["hosts"]
    ranks = [[0, 4], [1], [2], [3]]
    assert hosts == [{"name": name, "ranks": own} for name, own in zip(NAMES, ranks)]


def test_the_ping_pong_crosses_the_link():
    assert miniapp("--ping-pong", processes=2)["nodes"] == 2


@pytest.mark.parametrize("job", STRUCT_JOBS)
def test_struct_job(build, job):
    outputs_of(build.scratch, job, "processes")
    assert (build.scratch / f"{job}.err").read_text() == ""


@pytest.mark.parametrize("progress", ["multiple", "funneled"])
def test_endpoints_play_as_real_ranks_and_pass_struct_jobs(build, progress):
    env = {"HYPRE_EP_PROGRESS": progress}
    expected = build.on_endpoints([7], "games 500 20").stdout
    assert len(expected.splitlines()) >= 20
    assert build.on_endpoints([1, 4, 2], "games 500 20", env).stdout == expected
    outputs_of(build.scratch, "TEST_struct/pfmgbase3d", "mixed", env)
    assert (build.scratch / "TEST_struct/pfmgbase3d.err").read_text() == ""


@pytest.fixture(scope="module")
def stocks_steps():
    return miniapp(*PROBLEM, stock=True)["steps"]


@pytest.mark.parametrize("cycle", ["stock", "compact"])
@pytest.mark.parametrize(
    ("switches", "endpoints"),
    [
        ("", 1),
        ("GATHER_CELLS=0 OVERLAP=never", 1),
        ("GATHER_CELLS=4096 GATHER_RANKS=2 OVERLAP=always", 1),
        ("PROGRESS=multiple OVERLAP=always", 2),
        ("PROGRESS=funneled OVERLAP=always", 2),
    ],
)
def test_both_cycles_give_stocks_answer(stocks_steps, cycle, switches, endpoints):
    env = dict(f"HYPRE_EP_{word}".split("=") for word in f"CYCLE={cycle} {switches}".split())
    result = miniapp(*PROBLEM, "--endpoints", endpoints, processes=4, env=env)
    assert (result["nodes"], result["cycle"], result["correct"]) == (4, cycle, True)
    for step, stocks in zip(result["steps"], stocks_steps):
        assert step["solution_norm"] == pytest.approx(stocks["solution_norm"], rel=1e-6)
        assert (step["iterations"] == stocks["iterations"]) == (cycle == "stock")
        assert step["iterations"] <= stocks["iterations"]


def test_a_capture_replays_on_other_hosts(tmp_path):
    steps = miniapp(*PROBLEM, processes=4, env={"HYPRE_EP_CAPTURE": str(tmp_path)})["steps"]
    replay = miniapp(tmp_path, processes=3)
    assert (replay["nodes"], replay["iterations"]) == (3, steps[0]["iterations"])


def contenders_in(path):
    return [
        one for each in json.loads(path.read_text())["comparisons"] for one in each["contenders"]
    ]


@pytest.mark.parametrize("launcher", ["mpirun", "srun"])
def test_a_comparison_on_two_nodes(tmp_path, launcher):
    options = ["--nodes", 2, "--cores", 2, "--rounds", 1, "--launcher", launcher]
    run(COMPARE, ELBOW, *options, "--json", tmp_path / "out.json")
    assert [len(one["runs"]) for one in contenders_in(tmp_path / "out.json")] == [1] * 7


def test_processes_that_crowd_onto_one_node_are_noticed():
    options = ["--nodes", 2, "--cores", 1, "--launcher", "mpirun --map-by slot"]
    assert "each of 2 node(s), but they ran on 1 (2 on host1)" in fails(COMPARE, ELBOW, *options)


def submit(folder, *words):
    done = run("sbatch", "--wait", "--output=log", *words, cwd=folder, check=False)
    assert done.returncode == 0, (folder / "log").read_text()


def test_a_batch_job_scales_over_its_nodes(tmp_path):
    study = ["strong", ELBOW, "--cores", 1, "--rounds", 1, "--json", "out.json"]
    submit(tmp_path, "--nodes=4", EXAMPLES / "jobs/compare.slurm", *study)
    assert [one["processes"] for one in contenders_in(tmp_path / "out.json")] == [1, 1, 2, 2, 4, 4]


def test_the_papers_job_runs_at_a_small_size(tmp_path):
    smaller = "--nodes 2,4 --cores 2 --layouts 2x1x1,1x2x1 --rounds 1 --cells 32,32,32"
    smaller += " --patches 2,2,2 --timesteps 1 --maxiterations 5"
    submit(tmp_path, "--nodes=4", EXAMPLES / "jobs/paper-cpu.slurm", "small", *smaller.split())
    assert [one["iterations"] for one in contenders_in(tmp_path / "paper-cpu-small.json")] == [
        5
    ] * 6


def test_a_job_of_lsf_without_jsrun_uses_its_hosts(tmp_path):
    env = {"LSB_MCPU_HOSTS": "host1 1 host2 1", "INPUT": str(ELBOW), "LAUNCHER": "mpirun"}
    run(EXAMPLES / "jobs/compare.lsf", env=env, cwd=tmp_path)
    assert {one["processes"] for one in contenders_in(tmp_path / "compare.json")} == {2}


CABLE = "nsenter --target 1 --net ip link set cable2"


@pytest.mark.parametrize("launcher", ["mpirun", "srun"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [("kill -KILL $$", "status"), (f"{CABLE} down", "a link or a node may be down")],
    ids=["killed", "cut"],
)
def test_a_fault_ends_the_comparison_and_keeps_its_runs(tmp_path, launcher, fault, cause):
    """The fault comes on host2, in the middle of the second run."""
    (tmp_path / "hypre-miniapp-stock").symlink_to(BUILD / "hypre-miniapp-stock")
    (tmp_path / "hypre-miniapp").write_text(
        f'#!/bin/sh\n[ "$(hostname)" != host2 ] || (sleep 2; {fault}) &\n'
        f'exec "{BUILD}/hypre-miniapp" "$@" --timesteps 20000\n'
    )
    (tmp_path / "hypre-miniapp").chmod(0o755)
    options = ["--nodes", 2, "--cores", 1, "--layouts", "1x1x1", "--programs", tmp_path]
    options += ["--launcher", launcher, "--timeout", 10, "--json", tmp_path / "out.json"]
    try:
        message = fails(COMPARE, *PROBLEM, *options, timeout=90).splitlines()[-1]
    finally:
        run(*CABLE.split(), "up")
        run("scancel", "--partition=all")
    assert re.search(rf"{cause}.*\(run 2 of 10, .* round 1: patched, 1x1x1\)$", message)
    assert [len(one["runs"]) for one in contenders_in(tmp_path / "out.json")] == [1, 0]

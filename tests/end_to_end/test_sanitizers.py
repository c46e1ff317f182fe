# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Endpoints under the sanitizers: threads without MPI, and addresses and behaviour on MPICH."""

import re
from dataclasses import replace

import pytest
from builds import OTHER_BUILDS, Build, convergence
from helpers import miniapp, run

pytestmark = pytest.mark.release

STRUCT_SOLVES = [
    "struct -n 20 20 12 -P 1 2 2 -solver 11",
    "struct -n 6 6 6 -P 2 2 1 -b 2 1 1 -solver 10",
    "struct -n 23 20 9 -P 1 1 4 -solver 30",
    "struct -n 21 9 7 -P 1 2 2 -solver 40",
    "struct -n 33 30 20 -P 1 2 2 -solver 1 -relax 2 -skip 1",
]
OTHER_SOLVES = [
    "sstruct -P 2 2 1 -solver 20",
    "sstruct -P 2 2 1 -solver 40",
    "ij -P 2 2 1 -solver 1 -rhsrand -pmis -agg_nl 1",
    "ij -P 2 2 1 -solver 0 -seq_th 100 -red 1",
    "ij -P 2 2 1 -solver 3 -difconv -a 10 10 10 -AIR 2 -ns_down 0 -ns_up 3",
    "ij -P 2 2 1 -solver 7",
    "ij -P 2 2 1 -solver 8",
    "ij -P 2 2 1 -solver 81",
]
TEAM = {"HYPRE_EP_TEAM_SIZE": "2"}
DEVICES = [{"HYPRE_EP_EMULATE_DEVICE": emulation} for emulation in ("staged", "direct")]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return Build(tmp_path_factory.mktemp("reference"))


@pytest.fixture(scope="module")
def threads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("threads")
    build = Build(
        folder, OTHER_BUILDS / "threads", "cc", "", ("-fsanitize=thread",)
    ).make_hypre_without_mpi()
    assert re.search(
        r"team.*\.o: +U __tsan_", run("nm", "-A", build.hypre / "lib/libHYPRE.a").stdout
    )
    return build


@pytest.fixture(scope="module")
def mpich(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mpich")
    # Traps and calls make the same checks as messages and inline code, and compile far sooner.
    flags = (
        "-fsanitize=address,undefined",
        "-fsanitize-undefined-trap-on-error",
        "--param=asan-instrumentation-with-call-threshold=0",
    )
    build = Build(folder, OTHER_BUILDS / "mpich", "mpicc.mpich", "mpirun.mpich", flags, "struct")
    return build.make_hypre("--struct-only")


@pytest.fixture(scope="module")
def whole_mpich(mpich):
    return replace(mpich, library="lib").make_hypre()


@pytest.fixture(params=["threads", "mpich"])
def build(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["threads", "whole_mpich"])
def whole_build(request):
    return request.getfixturevalue(request.param)


def layout_for(build):
    return [3, 1] if build.launcher else [4]


@pytest.mark.parametrize("env", [{}, {"SERIALIZED": "1"}], ids=str)
def test_random_games(build, reference, env):
    line = f"games {100 * len(env)} 40"
    expected = reference.on_processes(4, line).stdout
    assert build.on_endpoints(layout_for(build), line, env).stdout == expected


def assert_solves_as_processes_do(build, reference, line, env):
    expected = convergence(reference.on_processes(4, line).stdout)
    done = build.on_endpoints(layout_for(build), line, env)
    assert convergence(done.stdout) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("line", "env"),
    [
        *((line, TEAM) for line in STRUCT_SOLVES),
        *((line, device) for line in STRUCT_SOLVES[:2] for device in DEVICES),
    ],
    ids=str,
)
def test_struct_solve(build, reference, line, env):
    assert_solves_as_processes_do(build, reference, line, env)


@pytest.mark.parametrize(
    ("line", "env"),
    [*((line, TEAM) for line in OTHER_SOLVES), *((OTHER_SOLVES[0], device) for device in DEVICES)],
    ids=str,
)
def test_other_solve(whole_build, reference, line, env):
    assert_solves_as_processes_do(whole_build, reference, line, env)


def test_random_trials(build):
    """On one process, since MPICH's waits do not yield."""
    first, count = 8, 52
    lines = build.on_endpoints([4], f"trials {first} {count}").stdout
    assert lines.count("trial ") == count
    residuals = [float(one) for one in re.findall(r"succeeds (\S+)", lines)]
    assert len(residuals) >= count / 4
    assert all(residual < 2 for residual in residuals), lines


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("solver", ["pcg pfmg", "cbcg pfmg", "pcg ilu", "cbcg ilu"])
def test_the_opt_in_paths_with_forced_overlap(build, solver, precision):
    env = {
        "HYPRE_EP_PRECISION": precision,
        "HYPRE_EP_OVERLAP": "always",
        "HYPRE_EP_TEAM_SIZE": "2",
        "HYPRE_EP_REPORT": "1",
    }
    done = build.on_endpoints(layout_for(build), f"slabs {solver}", env)
    ranks = re.findall(r"(\d+) wrong cells, (\d+) overlaps", done.stdout)
    assert [wrong for wrong, _ in ranks] == ["0"] * 4
    # Only messages between processes are overlapped.
    assert any(overlaps != "0" for _, overlaps in ranks) == bool(build.launcher)
    assert "pfmg" not in solver or f", in {precision} precision" in done.stderr


@pytest.mark.parametrize("solver", ["pcg pfmg", "cbcg ilu"])
def test_the_opt_in_paths_on_the_emulated_device(mpich, solver):
    env = {
        "HYPRE_EP_EMULATE_DEVICE": "staged",
        "HYPRE_EP_PRECISION": "single",
        "HYPRE_EP_OVERLAP": "always",
    }
    done = mpich.on_endpoints([3, 1], f"slabs {solver}", env)
    ranks = re.findall(r"(\d+) wrong cells, (\d+) overlaps", done.stdout)
    assert [wrong for wrong, _ in ranks] == ["0"] * 4
    assert any(overlaps != "0" for _, overlaps in ranks)


@pytest.mark.parametrize(
    "line",
    [
        "struct -n 40 30 26 -P 2 1 2 -solver 11",
        "struct -n 7 5 9 -P 2 2 1 -b 2 1 1 -solver 0",
        "struct -n 9 8 6 -P 1 2 2 -p 9 0 12 -solver 31",
        "struct -d 2 -n 70 50 1 -P 2 2 1 -solver 1",
    ],
)
@pytest.mark.parametrize("emulation", ["off", "staged"])
def test_the_compact_cycle(build, line, emulation):
    env = {"HYPRE_EP_CYCLE": "compact", "HYPRE_EP_TEAM_SIZE": "2", "HYPRE_EP_REPORT": "1"}
    env |= {"HYPRE_EP_EMULATE_DEVICE": emulation}
    done = build.on_endpoints(layout_for(build), line, env)
    assert "compact cycle on" in done.stderr
    assert "not the compact cycle" not in done.stderr
    assert float(re.search(r"Residual Norm = (\S+)", done.stdout)[1]) < 1e-6


def test_a_capture_and_the_summary(build, tmp_path):
    env = {"HYPRE_EP_CAPTURE": str(tmp_path), "HYPRE_EP_REPORT": "summary"}
    done = build.on_endpoints(layout_for(build), STRUCT_SOLVES[0], env)
    assert "cg with pfmg" in done.stderr
    assert miniapp(tmp_path)["iterations"] == convergence(done.stdout)[0]


def test_assertions_are_on(build):
    assert b"%s is false" in (build.hypre / build.library / "libHYPRE.a").read_bytes()


@pytest.mark.parametrize(
    "scenario",
    [
        "several-sets",
        "independent-solves",
        "refusals",
        "reused-patterns",
        "after-detach",
        "shared-world",
        "separate-communicators",
        "after-destroy",
    ],
)
def test_scenario(whole_build, scenario):
    assert "Sanitizer" not in whole_build.on_processes(2, f"scenarios {scenario}").stderr


@pytest.mark.parametrize(
    ("processes", "cases"),
    [(4, "~[many-rounds]~[many-messages]~[solvers]"), (2, "[many-messages]"), (2, "[solvers]")],
)
def test_the_unit_tests_that_need_no_stock_pass_on_mpich(whole_mpich, processes, cases):
    """MPICH's waits do not yield, so with more processes than cores each costs a time slice."""
    assert (
        "All tests passed"
        in whole_mpich.on_processes(processes, f"unit-tests {cases}~[stock]").stdout
    )

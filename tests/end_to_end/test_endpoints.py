# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Endpoints on the project's own MPI, through programs that need processes of their own."""

import re

import pytest
from builds import Build
from helpers import EXAMPLES, PROGRAMS, fails, miniapp, run

FUNNELED = {"HYPRE_EP_PROGRESS": "funneled"}
SERIALIZED = {"SERIALIZED": "1"}
CURE = "pass hypre the communicator that HYPRE_EndpointsAttach gives"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return Build(tmp_path_factory.mktemp("programs"))


@pytest.mark.parametrize(
    ("layout", "env"),
    [
        ([1], {}),
        ([2], {}),
        ([7], SERIALIZED),
        ([1, 1, 1], {}),
        ([3, 2], {}),
        ([1, 4, 2], {}),
        ([3, 2], SERIALIZED),
        ([1, 3], FUNNELED),
    ],
    ids=str,
)
def test_random_games_end_as_on_real_ranks(build, layout, env):
    line = f"games {1000 * len(layout) + 200 * sum(layout)} 40"
    expected = build.on_processes(sum(layout), line).stdout.splitlines()
    assert len({entry.split()[1] for entry in expected}) == 40
    assert build.on_endpoints(layout, line, env).stdout.splitlines() == expected


def watch(build, layout, games, env=None):
    """For each process: new threads that called MPI, communicators that sent, and wrong hints."""
    done = build.on_endpoints(layout, f"watched-games 0 {games}", env)
    assert done.stdout == build.on_endpoints([sum(layout)], f"games 0 {games}").stdout
    found = re.findall(r"threads (\d+), communicators (\d+), wrongly hinted (\d+)", done.stderr)
    return sorted(tuple(map(int, figures)) for figures in found)


@pytest.mark.parametrize(
    ("env", "threads"),
    [({}, 3), ({"HYPRE_EP_PROGRESS": "multiple"}, 3), (FUNNELED, 1), (SERIALIZED, 1)],
    ids=str,
)
def test_who_calls_mpi_and_on_which_communicators(build, env, threads):
    assert watch(build, [3, 3], 30, env) == [(threads, 6, 0)] * 2


def test_128_endpoints_in_a_process_need_no_tag_above_32767(build):
    assert [figures[0] for figures in watch(build, [128, 9], 8)] == [9, 128]


def test_too_many_endpoints_for_the_tags_are_refused(build):
    command = build.command(2, "watched-games 0 1")
    assert "MPI_TAG_UB, which is 32767" in fails(*command, env={"ENDPOINTS": "600,1"})


def test_the_multiple_mode_names_the_level_that_it_needs(build):
    env = SERIALIZED | {"ENDPOINTS": "2,2", "HYPRE_EP_PROGRESS": "multiple"}
    assert "needs MPI_THREAD_MULTIPLE, but MPI was started with MPI_THREAD_SERIALIZED" in fails(
        *build.command(2, "games 0 1"), env=env
    )


@pytest.mark.parametrize(
    ("scenario", "env"),
    [
        ("several-sets", {}),
        ("several-sets", SERIALIZED),
        ("independent-solves", {}),
        ("reused-patterns", {}),
        ("separate-communicators", {}),
    ],
    ids=str,
)
def test_scenario(build, scenario, env):
    assert build.on_processes(2, f"scenarios {scenario}", env).stderr == ""


def test_a_solver_may_be_destroyed_after_detach_but_not_used(build):
    assert "not attached" in build.on_processes(2, "scenarios after-detach").stderr


def test_a_solver_may_be_destroyed_after_its_set_but_not_used(build):
    assert "after HYPRE_EndpointsDestroy" in build.on_processes(2, "scenarios after-destroy").stderr


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize("scenario", ["shared-world", "shared-duplicate", "shared-in-turn"])
def test_endpoints_that_share_a_plain_communicator_are_told_once(build, scenario, processes):
    lines = build.on_processes(processes, f"scenarios {scenario}").stderr.splitlines()
    assert [CURE in line for line in lines] == [True] * processes


@pytest.mark.parametrize(
    ("scenario", "processes"),
    [("shared-for-rows", 2), ("shared-for-sums", 1), ("endpoint-ranks-on-world", 1)],
)
def test_a_plain_communicator_ends_the_job_where_it_could_hang(build, scenario, processes):
    command = build.command(processes, f"scenarios {scenario}")
    assert CURE in fails(*command, env={"HYPRE_EP_WAIT_SECONDS": "1"}, timeout=60)


@pytest.fixture(scope="module")
def watched_scenarios(build):
    sources = [PROGRAMS / "scenarios.cpp", PROGRAMS / "watched_mpi.c", EXAMPLES / "poisson.c"]
    return build.link("watched-scenarios", sources)


@pytest.mark.parametrize("level", ["THREAD_SINGLE", "FUNNELED"])
def test_at_a_low_thread_level_only_the_main_thread_calls_mpi(watched_scenarios, level):
    done = run("mpirun", "-np", 2, watched_scenarios, "within-one-process", env={level: "1"})
    assert "off the main thread" not in done.stderr


def test_random_games_need_no_mpi_within_one_process(build):
    done = build.on_endpoints([4], "watched-games 0 40", {"FUNNELED": "1"})
    assert done.stdout == build.on_processes(4, "games 0 40").stdout
    assert "off the main thread" not in done.stderr


def test_at_a_low_thread_level_other_threads_are_refused_what_needs_mpi(watched_scenarios):
    scenario = "calls-that-need-the-main-thread"
    errors = run("mpirun", "-np", 1, watched_scenarios, scenario, env={"FUNNELED": "1"}).stderr
    for deed in ("make endpoints", "destroy endpoints", f"use; {CURE}"):
        assert f"only the thread that started MPI may {deed}" in errors
    assert "off the main thread" not in errors


def test_another_thread_may_not_attach_at_the_funneled_level(build):
    done = build.on_processes(2, "scenarios attach-below-serialized", {"FUNNELED": "1"})
    assert "below MPI_THREAD_SERIALIZED, only the thread that started MPI" in done.stderr


def test_a_long_wait_says_who_waits_for_whom(build):
    warnings = build.on_processes(2, "scenarios late-endpoint", {"HYPRE_EP_WAIT_SECONDS": "1"})
    assert (
        "endpoint 2 has waited 1 s for endpoint 3, in process 1; endpoint 3 has never attached"
        in warnings.stderr
    )
    assert "endpoint 0 has waited 1 s for the other processes" in warnings.stderr


def test_solvers_that_cannot_run_on_endpoints_say_so(build):
    errors = build.on_processes(2, "scenarios refusals").stderr
    for solver in ("Euclid", "AMG-DD", "FAC"):
        assert f"{solver} cannot run on endpoints" in errors


def test_a_freed_communicator_is_named(build):
    assert "after it was freed" in fails(*build.command(1, "scenarios freed-communicator"))


def test_64_endpoints_share_the_cores():
    problem = ["--cells", "32,32,32", "--patches", "4,4,4", "--solver", "cg"]
    problem += ["--preconditioner", "pfmg", "--problem", "plume", "--timesteps", 1]
    assert miniapp(*problem, "--endpoints", 64)["iterations"] == miniapp(*problem)["iterations"]

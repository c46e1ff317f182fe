# SPDX-License-Identifier: Apache-2.0 OR MIT
import json
import os
import re

import pytest
from helpers import BUILD, ELBOW, fails, miniapp, miniapp_command, run

GRID = ["--cells", "20,16,12", "--patches", "3,2,2", "--problem", "plume"]
PCG = ["--solver", "cg", "--preconditioner", "pfmg"]
KRYLOV = [
    f"--solver {solver} --preconditioner {inner}"
    for solver in ("cg", "hybrid", "gmres")
    for inner in ("smg", "pfmg", "sparsemsg", "jacobi", "diagonal")
]


def per_step(result, key):
    return [step[key] for step in result["steps"]]


def assert_same_answers(result, stock):
    assert per_step(result, "iterations") == pytest.approx(per_step(stock, "iterations"), rel=0.02)
    assert per_step(result, "solution_norm") == pytest.approx(
        per_step(stock, "solution_norm"), rel=1e-6
    )
    assert 0 < result["true_residual"] < 1.5 * result["tolerance"]


@pytest.mark.parametrize(
    "method", ["--solver smg", "--solver pfmg", "--solver sparsemsg --jump 1", *KRYLOV]
)
def test_every_solver_gives_stocks_answers_on_endpoints(method):
    arguments = [
        *GRID,
        *method.split(),
        "--maxiterations",
        9000,
        "--tolerance",
        1e-8,
        "--timesteps",
        2,
    ]
    if method.startswith("--solver gmres") and method.endswith(("jacobi", "diagonal")):
        # Over hundreds of restarts, rounding alone moves the count.
        arguments += ["--cells", "6,4,4"]
    assert_same_answers(
        miniapp(*arguments, "--endpoints", 2), miniapp(*arguments, "--patches", "1,1,1", stock=True)
    )


@pytest.mark.parametrize(
    "arguments",
    [
        f"{ELBOW} --problem bubble",
        f"{ELBOW} --problem laplace --stencil full --relax_type 2",
        "--cells 16,16,16 --patches 2,2,2 --periodic 1,1,1 --problem plume --tolerance 1e-12",
        "--cells 32,1,24 --patches 3,1,2 --periodic 1,1,1 --problem plume",
        "--cells 24,32,1 --patches 2,2,1 --periodic 1,1,0 --problem plume",
        "--cells 40,1,1 --patches 2,1,1 --problem plume",
        "--cells 9,9,9 --problem plume",
    ],
)
def test_problems_and_shapes_on_processes_x_endpoints_x_team(arguments):
    arguments = [*arguments.split(), *PCG]
    result = miniapp(*arguments, "--endpoints", 3, "--team-size", 2, processes=2)
    assert_same_answers(result, miniapp(*arguments, stock=True))


@pytest.mark.parametrize(
    ("frequencies", "solved", "rebuilt", "written"),
    [
        ((1, 1, 1), [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]),
        ((3, 2, 1), [1, 2, 3, 4, 5, 6], [1, 3, 6], [1, 2, 3, 4, 6]),
        ((0, 0, 1), [1, 2, 3, 4, 5, 6], [1], [1, 2, 3, 4, 5, 6]),
        ((0, 3, 2), [2, 4, 6], [2], [2, 6]),
        ((1, 1, 0), [], [], []),
    ],
)
def test_frequencies_and_that_every_solve_does_real_work(frequencies, solved, rebuilt, written):
    names = ("--setupFrequency", "--updateCoefFrequency", "--solveFrequency")
    result = miniapp(
        *GRID,
        *PCG,
        "--timesteps",
        6,
        *(f"{name}={value}" for name, value in zip(names, frequencies)),
    )
    assert per_step(result, "step") == solved
    assert [step["step"] for step in result["steps"] if step["rebuilt"]] == rebuilt
    assert [step["step"] for step in result["steps"] if step["matrix_written"]] == written
    assert all(iterations >= 10 for iterations in per_step(result, "iterations"))


def test_a_solve_that_stops_short_fails():
    assert "did not converge" in fails(
        *miniapp_command(*GRID, *PCG, "--maxiterations", 2, processes=2)
    )


def test_the_true_residual_catches_a_wrong_answer_that_hypre_calls_converged():
    command = miniapp_command(
        *GRID, *PCG, "--setupFrequency", 0, "--reassemble", 0, "--json", "-", stock=True
    )
    done = run(*command, check=False)
    last = json.loads(done.stdout)["steps"][-1]
    assert done.returncode == 1
    assert "wrong answer at step 2" in done.stderr
    assert last["reported_residual"] < 1e-10 < 1e-4 < last["true_residual"]


@pytest.mark.parametrize("precision", ["double", "single"])
def test_only_stock_needs_assemble_for_a_rewritten_matrix(precision):
    arguments = [*GRID, *PCG, "--setupFrequency", 0]
    stock = miniapp(*arguments, processes=2, stock=True)
    patched = miniapp(*arguments, processes=2, env={"HYPRE_EP_PRECISION": precision})
    assert (stock["reassembled"], patched["reassembled"]) == (True, False)
    assert any("assembled again" in note for note in stock["notes"])
    assert per_step(patched, "solution_norm") == pytest.approx(per_step(stock, "solution_norm"))


def test_smg_follows_the_plume_without_a_new_set_up():
    assert miniapp(*GRID, "--solver", "smg", "--setupFrequency", 0, processes=2)["correct"]


@pytest.mark.parametrize("problem", ["laplace", "plume --skip 1"])
def test_single_precision_reaches_twelve_digits(problem):
    arguments = [*GRID, *PCG, "--tolerance", 1e-12, "--problem", *problem.split()]
    single = miniapp(*arguments, processes=2, env={"HYPRE_EP_PRECISION": "single"})
    assert single["true_residual"] < 1.5e-12
    assert single["iterations"] <= miniapp(*arguments, stock=True)["iterations"] + 2


def test_the_precision_option_does_what_the_variable_does_and_overrides_it():
    def residual(*option, variable=""):
        environment = {"HYPRE_EP_PRECISION": variable}
        result = miniapp(*GRID, *PCG, "--endpoints", 2, *option, env=environment)
        return result["precision"], result["true_residual"]

    single = residual("--precision", "single")
    assert single == residual(variable="single")
    assert single[1] != residual("--precision", "double", variable="single")[1]
    assert "needs the patched" in fails(*miniapp_command(*GRID, "--precision=single", stock=True))


@pytest.mark.parametrize(("frequency", "share"), [(0, 0), (1, 1), (4, 0.25)])
def test_a_whole_step_has_as_much_set_up_as_the_input_asks_for(frequency, share):
    result = miniapp(*GRID, *PCG, "--setupFrequency", frequency, "--timesteps", 2)
    first, second = (step["setup_seconds"] + step["write_seconds"] for step in result["steps"])
    before = (first + second) / 2 if share == 1 else share * first + (1 - share) * second
    rest = (result["solve_seconds"] + result["read_seconds"]) / 2
    assert result["step_seconds"] == pytest.approx(before + rest)
    assert min(per_step(result, "write_seconds") + per_step(result, "read_seconds")) > 0


def test_threads_stay_inside_the_cores_given_and_too_few_bring_a_warning():
    cpu = max(os.sched_getaffinity(0))
    command = ["taskset", "-c", cpu, BUILD / "hypre-miniapp", ELBOW, "--json", "-"]
    done = run(*command)
    assert (json.loads(done.stdout)["thread_cpus"], done.stderr) == ([cpu], "")
    assert "too few cores: 2 threads share 1" in run(*command, "--endpoints", 2).stderr


def test_a_bad_switch_stops_the_run():
    assert "HYPRE_EP_MERGE_BOXES" in fails(
        *miniapp_command(ELBOW, processes=2), env={"HYPRE_EP_MERGE_BOXES": "2"}
    )


@pytest.mark.parametrize("processes", [1, 2])
def test_the_timers_cover_every_level_and_stay_inside_the_solve(processes):
    result = miniapp(*GRID, *PCG, "--timers", "--endpoints", 2 // processes, processes=processes)
    timers = result["timers"]
    down = [timer["level"] for timer in timers if timer["operation"] == "Down"]
    assert down == list(range(len(down)))
    assert len(down) > 8
    assert {"PCG product", "Reduction"} < {t["operation"] for t in timers if t["level"] is None}
    assert 0 < sum(timer["seconds"] for timer in timers) < result["solve_seconds"]
    assert 0 < result["waiting_seconds"] < result["solve_seconds"]


def test_the_table_ends_with_the_figure_of_merit(tmp_path):
    table = run(*miniapp_command(*GRID, *PCG, "--timers", "--json", tmp_path / "out.json")).stdout
    result = json.loads((tmp_path / "out.json").read_text())
    merit = 20 * 16 * 12 * 3 / (result["setup_seconds"] + result["solve_seconds"])
    assert table.endswith(f"\nFOM {merit:.6e} cells/s\n")
    assert re.search(r"^level .*Down.* Total\n +0( +\d+\.\d\d)+$", table, re.MULTILINE)


@pytest.mark.skipif(not (BUILD / "hypre-miniapp-openmp").exists(), reason="it is not configured")
def test_stocks_openmp_build_gives_stocks_answers_on_a_team():
    command = [BUILD / "hypre-miniapp-openmp", *GRID, *PCG, "--team-size", 2, "--json", "-"]
    result = json.loads(run(*command).stdout)
    assert (result["openmp"], result["patched"]) == (True, False)
    assert_same_answers(result, miniapp(*GRID, *PCG, stock=True))


@pytest.mark.parametrize(("processes", "endpoints"), [(4, 1), (2, 2)])
def test_ping_pong_tries_each_number_of_flows(processes, endpoints):
    result = miniapp("--ping-pong", "--endpoints", endpoints, processes=processes)
    assert [series["message_bytes"] for series in result["ping_pong"]] == [8, 2**15, 2**20]
    for series in result["ping_pong"]:
        rates = {point["flows"]: point["bytes_per_second"] for point in series["points"]}
        assert list(rates) == [1, 2]
        assert series["saturating_flows"] == (1 if rates[1] >= 0.9 * rates[2] > 0 else 2)

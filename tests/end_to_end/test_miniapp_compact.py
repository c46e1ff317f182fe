# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The compact cycle on the mini-app's problems: its answers, and counts that hold anywhere."""

import json

import pytest
from helpers import fails, miniapp, miniapp_command, run

PCG = ["--solver", "cg", "--preconditioner", "pfmg", "--tolerance", 1e-8, "--timesteps", 1]
COMPACT = ["--cycle", "compact"]
GRID = ["--cells", "36,36,36", "--patches", "3,2,2"]


def solve(*arguments):
    command = miniapp_command(*PCG, *arguments, *COMPACT, "--json", "-", processes=2)
    done = run(*command, env={"HYPRE_EP_REPORT": "1"})
    return json.loads(done.stdout), done.stderr


def assert_same_solution(result, stock):
    assert 0 < result["true_residual"] < 1e-8
    norms = [one["steps"][0]["solution_norm"] for one in (result, stock)]
    assert norms[0] == pytest.approx(norms[1], rel=1e-5)


@pytest.mark.parametrize(
    "problem",
    [
        *("plume", "flame", "bubble", "aniso", "stretched", "heat", "masked", "furnace"),
        *("walls", "layers", "cavity", "scaled --stencil full --solver pfmg --maxiterations 200"),
    ],
)
def test_it_finds_stocks_solution_in_fewer_iterations(problem):
    arguments = [*GRID, "--problem", *problem.split()]
    result, report = solve(*arguments)
    stock = miniapp(*PCG, *arguments, processes=2, stock=True)
    assert_same_solution(result, stock)
    assert result["iterations"] < stock["iterations"]
    assert "compact cycle on" in report
    assert "not the compact cycle" not in report


@pytest.mark.parametrize("problem", ["blocks", "drops", "swarm", "lognormal", "foam", "aquifer"])
def test_rough_coefficients_split_aggregates_and_take_few_iterations(problem):
    arguments = [*GRID, "--problem", problem, "--maxiterations", 500]
    result, report = solve(*arguments)
    stock = miniapp(*PCG, *arguments, processes=2, stock=True)
    assert_same_solution(result, stock)
    assert result["iterations"] <= min(15, 0.75 * stock["iterations"])
    assert "with split aggregates" in report
    assert "not the compact cycle" not in report


@pytest.mark.parametrize("grid", ["75,75,75", "85,30,33", "33,65,17 --periodic 0,1,1"])
def test_odd_sizes_cost_at_most_one_iteration(grid):
    even, odd = (
        solve("--problem", "plume", "--patches", "auto", "--cells", *cells.split())[0]
        for cells in ("64,64,64", grid)
    )
    assert odd["iterations"] <= even["iterations"] + 1


@pytest.mark.parametrize(("gather_cells", "gain"), [("", 3), ("1024", 4)])
def test_a_solve_on_64_ranks_takes_fewer_rounds(counted, monkeypatch, gather_cells, gain):
    monkeypatch.setenv("HYPRE_EP_GATHER_CELLS", gather_cells)
    grid = [*PCG, "--cells", "64,64,64", "--patches", "4,4,4", "--problem", "plume"]
    stock, compact = (
        max(one["rounds"] for one in counted(*grid, *cycle, processes=64, stock=not cycle)[1])
        for cycle in ([], COMPACT)
    )
    assert 0 < gain * compact < stock


def test_it_takes_well_under_stocks_memory():
    grid = [*PCG, "--cells", "128,128,128", "--patches", "auto", "--problem", "plume"]
    stock = miniapp(*grid, processes=2, stock=True)
    assert miniapp(*grid, *COMPACT, processes=2)["peak_megabytes"] < 0.6 * stock["peak_megabytes"]


def test_the_option_does_what_the_variable_does_and_overrides_it():
    def outcome(*options, variable=""):
        result = miniapp(*GRID, *PCG, *options, env={"HYPRE_EP_CYCLE": variable})
        return result["cycle"], result["true_residual"]

    assert outcome(*COMPACT) == outcome(variable="compact")
    assert outcome("--cycle", "stock", variable="compact") == outcome()
    assert outcome(*COMPACT)[1] != outcome()[1]
    assert "needs the patched" in fails(*miniapp_command(*GRID, *COMPACT, stock=True))


def test_tuned_stands_for_two_settings():
    tuned = miniapp(*GRID, *PCG, "--tuned", stock=True)
    by_hand = miniapp(*GRID, *PCG, "--relax_type", 2, "--skip", 1, stock=True)
    assert tuned["true_residual"] == by_hand["true_residual"]
    assert (tuned["relax_type"], tuned["skip"]) == (2, 1)


def test_scaled_rows_need_full_storage():
    assert "needs --stencil full" in fails(*miniapp_command(*GRID, "--problem", "scaled"))

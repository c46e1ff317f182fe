# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Counts of messages and reductions, as MPI sees them. They hold on any machine."""

import pytest
from helpers import ELBOW, fails, miniapp, miniapp_command

release = pytest.mark.release


@release
@pytest.mark.parametrize(("gather_ranks", "gain"), [("", 2), ("64", 3)])
def test_a_cycle_on_64_ranks_takes_fewer_rounds(per_iteration, monkeypatch, gather_ranks, gain):
    monkeypatch.setenv("HYPRE_EP_GATHER_RANKS", gather_ranks)
    grid = ["--cells", "64,64,64", "--patches", "4,4,4", "--preconditioner", "pfmg"]
    stock, patched = (per_iteration(*grid, processes=64, stock=stock) for stock in (True, False))
    # One round of an iteration is PCG's product.
    stock_rounds, rounds = (max(one["rounds"] for one in counts) - 1 for counts in (stock, patched))
    assert stock_rounds >= gain * rounds > 0
    assert (stock[0]["reductions"], patched[0]["reductions"]) == (3, 2)


@pytest.mark.parametrize(
    ("preconditioner", "side"), [("diagonal", 64), pytest.param("ilu", 96, marks=release)]
)
def test_cbcg_makes_a_tenth_of_pcgs_reductions_on_the_bubble(counted, preconditioner, side):
    problem = f"--cells {side},{side},{side} --patches auto --problem bubble --tolerance 1e-8"
    arguments = [*problem.split(), "--preconditioner", preconditioner, "--maxiterations", 5000]
    arguments += ["--timesteps", 1]
    (result, (pcg, _)), (_, (cbcg, _)) = (
        counted(*arguments, "--solver", solver, processes=2) for solver in ("cg", "cbcg")
    )
    # PCG makes two in each iteration and three before. The rest are the grid's and the mini-app's.
    by_pcg = 2 * result["iterations"] + 3
    by_cbcg = cbcg["reductions"] - (pcg["reductions"] - by_pcg)
    assert 0 < 10 * by_cbcg <= by_pcg
    # Each product is one round, those of the eigenvalue's estimate too.
    assert cbcg["rounds"] <= 1.2 * pcg["rounds"]


@pytest.mark.parametrize("method", ["cbcg pfmg", "cbcg ilu", "cg ilu", "gmres ilu"])
def test_the_new_solvers_give_stocks_solution(method):
    solver, preconditioner = method.split()
    options = ["--solver", solver, "--preconditioner", preconditioner, "--maxiterations", 5000]
    options += ["--tolerance", 1e-11]
    result = miniapp(
        ELBOW, *options, "--cbcg-steps", 7, "--tile", "8,4,4", "--endpoints", 2, processes=2
    )
    norms = [
        [step["solution_norm"] for step in one["steps"]]
        for one in (result, miniapp(ELBOW, "--tolerance", 1e-11, stock=True))
    ]
    assert norms[0] == pytest.approx(norms[1], rel=1e-6)
    assert "need the patched hypre" in fails(*miniapp_command(ELBOW, *options, stock=True))

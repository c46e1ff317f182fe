// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

namespace {

// The Laplacian with unit couplings and walls all round, cut along z between two ranks.
Problem closed_box(int origin, int lower_rank) {
    Problem problem;
    problem.bounds = {{origin, origin, origin}, {origin + 31, origin + 31, origin + 31}};
    problem.boxes = {problem.bounds, problem.bounds};
    problem.boxes[0].upper[2] = origin + 15;
    problem.boxes[1].lower[2] = origin + 16;
    problem.owners = {lower_rank, 1 - lower_rank};
    problem.uniform = true;
    problem.shift = 0;
    problem.tolerance = 1e-8;
    problem.max_iterations = 60;
    problem.mark_cells();
    return problem;
}

} // namespace

TEST_CASE("a closed box is solved wherever its last coarse cell lies") {
    const int origin = GENERATE(0, 1);
    Problem problem = closed_box(origin, GENERATE(0, 1));
    if (GENERATE(false, true)) {
        problem.solver = Method::pfmg;
        problem.preconditioner = Method::none;
    }
    INFO(problem.describe());
    const Outcome actual = by_patched(problem);
    check_same_answer(by_stock(problem), actual);
    CHECK(problem.true_residual(actual.values) < problem.tolerance);
}

// Uncoupled closed lines, of which only the short ones shrink to one cell, whose diagonal is zero.
// Stock's other rank waits for ever, so the reference is its run on one rank.
TEST_CASE("a bottom level of several cells is switched off on all ranks") {
    Problem problem = closed_box(0, GENERATE(0, 1));
    problem.ndim = 2;
    problem.bounds = {{0, 0, 0}, {15, 2, 0}};
    problem.boxes = {{{0, 0, 0}, {15, 0, 0}}, {{0, 1, 0}, {7, 2, 0}}};
    problem.strength = {1, 0, 0};
    problem.rhs_in_range = true;
    problem.solver = Method::pfmg;
    problem.preconditioner = Method::none;
    problem.zero_guess = false;
    problem.max_levels = 4;
    problem.max_iterations = 3;
    HYPRE_SetFused(GENERATE(0, 1));
    HYPRE_SetGatherCells(GENERATE(0, 128));
    problem.mark_cells();
    INFO(problem.describe());
    check_same_answer(stock::solve(problem, MPI_COMM_SELF), by_patched(problem));
}

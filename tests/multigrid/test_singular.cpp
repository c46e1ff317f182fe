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

TEST_CASE("a closed box is solved wherever its last coarse cell lies", "[slow]") {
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

// The couplings are a unit cube's, so that sums of them round.
TEST_CASE("a coarse row of rounding noise does not stop convergence") {
    const Index cells = GENERATE(Index{8, 3, 24}, Index{10, 7, 12}, Index{12, 12, 5});
    Problem problem = closed_box(0, 0);
    problem.bounds = {{0, 0, 0}, {cells[0] - 1, cells[1] - 1, cells[2] - 1}};
    problem.boxes = {problem.bounds, problem.bounds};
    problem.boxes[0].upper[2] = 1;
    problem.boxes[1].lower[2] = 2;
    for (int axis = 0; axis < 3; ++axis) {
        problem.strength[axis] =
            1.0 * cells[axis] * cells[axis] / static_cast<double>(problem.bounds.cells());
    }
    const bool planes_are_uncoupled = GENERATE(false, true);
    if (planes_are_uncoupled) {
        problem.strength[2] = 0;
    }
    if (GENERATE(false, true)) {
        problem.solver = Method::pfmg;
        problem.preconditioner = Method::none;
    }
    problem.relax_type = GENERATE(1, 2);
    problem.rhs_in_range = true;
    problem.tolerance = 1e-10;
    problem.mark_cells();
    INFO(problem.describe());
    const Outcome actual = by_patched(problem);
    CHECK(actual.error == 0);
    CHECK(problem.true_residual(actual.values) < 2 * problem.tolerance);
}

TEST_CASE("every multigrid solver converges on closed grids whose sums round", "[slow]") {
    const Method method = GENERATE(Method::pfmg, Method::smg, Method::sparse_msg);
    for (unsigned seed = world_rank(); seed < 120; seed += test_ranks) {
        Random random(seed);
        Problem problem = closed_box(0, 0);
        problem.seed = seed;
        const Index cells =
            seed == 0 ? Index{8, 3, 24}
                      : Index{random.between(1, 20), random.between(2, 9), random.between(2, 12)};
        problem.bounds = {{0, 0, 0}, {cells[0] - 1, cells[1] - 1, cells[2] - 1}};
        problem.boxes = {problem.bounds};
        for (int axis = 0; axis < 3; ++axis) {
            problem.strength[axis] =
                1.0 * cells[axis] * cells[axis] / static_cast<double>(problem.bounds.cells());
        }
        problem.strength[2] *= seed % 3 == 2 ? 0 : 1;
        problem.solver = seed % 2 == 0 ? method : Method::pcg;
        problem.preconditioner = seed % 2 == 0 ? Method::none : method;
        problem.rhs_in_range = true;
        problem.tolerance = 1e-10;
        problem.max_iterations = 200;
        problem.mark_cells();
        INFO(problem.describe());
        const Outcome actual = patched::solve(problem, MPI_COMM_SELF);
        CHECK(actual.error == 0);
        CHECK(problem.true_residual(actual.values) < 2 * problem.tolerance);
    }
}

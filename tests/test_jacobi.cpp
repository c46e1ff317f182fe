// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/solvers/table.hpp"

TEST_CASE("fused Jacobi has stock's iterates", "[seeds]") {
    for (unsigned seed = 0; seed < sample(40); ++seed) {
        Problem problem = random_pfmg_problem(seed);
        problem.solver = Method::jacobi;
        problem.preconditioner = Method::none;
        problem.tolerance = seed % 2 == 0 ? 0.5 : 1e-9;
        problem.max_iterations = 1 + static_cast<int>(seed % 9);
        INFO(problem.describe());
        check_same_answer(by_stock(problem), by_patched(problem));
    }
}

TEST_CASE("fused Jacobi meets its tolerance, and reports its path") {
    Problem problem = small_problem();
    problem.solver = Method::jacobi;
    Outcome actual;
    CHECK(mentions(report_of([&] { actual = by_patched(problem); }), "Jacobi: fused loop"));
    CHECK(problem.true_residual(actual.values) < problem.tolerance);
    HYPRE_SetFused(world_rank() == 1 ? 0 : 1);
    check_same_answer(actual, by_patched(problem));
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

TEST_CASE("fused GMRES and BiCGSTAB have stock's iterates, across restarts", "[seeds][slow]") {
    for (unsigned seed = 0; seed < sample(160); ++seed) {
        Random random(seed);
        Problem problem = random_pfmg_problem(seed);
        problem.solver =
            random.pick({Method::gmres, Method::bicgstab, Method::flex_gmres, Method::lgmres});
        problem.preconditioner = random.pick({Method::pfmg, Method::jacobi, Method::diagonal});
        problem.symmetric = false;
        problem.row_scale = RowScale::volume;
        problem.max_iterations = problem.solver == Method::bicgstab ? 3
                                 : problem.solver == Method::gmres  ? random.between(1, 13)
                                                                    : random.between(1, 45);
        INFO(problem.describe());
        check_same_answer(by_stock(problem), by_patched(problem));
    }
}

TEST_CASE("fused GMRES and BiCGSTAB meet their tolerance, and report their path") {
    const auto [solver, name] = GENERATE(std::pair(Method::gmres, std::string("GMRES")),
                                         std::pair(Method::flex_gmres, std::string("FlexGMRES")),
                                         std::pair(Method::lgmres, std::string("LGMRES")),
                                         std::pair(Method::bicgstab, std::string("BiCGSTAB")));
    Problem problem = cube_problem(24);
    problem.solver = solver;
    problem.max_iterations = 60;
    HYPRE_SetFused(1);
    Outcome actual;
    const auto report = [&] { return report_of([&] { actual = by_patched(problem); }); };
    CHECK(mentions(report(), name + ": fused loop, with the PFMG cycle"));
    CHECK(problem.true_residual(actual.values) < problem.tolerance);
    const Outcome fused = actual;

    HYPRE_SetFused(world_rank() == 1 ? 0 : 1);
    CHECK(mentions(report(), name + ": stock loop: another rank"));
    check_same_answer(actual, fused);
}

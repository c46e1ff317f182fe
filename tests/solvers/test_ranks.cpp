// SPDX-License-Identifier: Apache-2.0 OR MIT
// Ranks that do not all make the same calls, where stock allows it.
#include "tests/solvers/table.hpp"

using patched::Solvers;
using patched::System;

TEST_CASE("a getter on one rank reports the solve's own figure, or none", "[solvers][slow]") {
    Problem given = small_problem();
    given.tolerance = GENERATE(0.0, 1e-9);
    given.max_iterations = given.tolerance > 0 ? 200 : 3;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        Problem silent = problem;
        silent.asking_ranks = 0;
        const Outcome outcome = run([&](MPI_Comm comm) {
            const System system(silent, comm);
            const Solvers solvers(silent, comm);
            solvers.set_up(system);
            Outcome own = solvers.solve(system);
            HYPRE_StructVectorSetConstantValues(system.b, 1);
            HYPRE_StructVectorSetConstantValues(system.x, 1);
            own.residual = -1;
            if (system.rank == 0) {
                solvers.outer.residual(solvers.outer.handle, &own.residual);
            }
            return own;
        });
        const Outcome at_once = run([&](MPI_Comm comm) { return patched::solve(problem, comm); });
        CHECK(outcome.residual ==
              (problem.tolerance == 0 && is_stationary(problem) ? -1 : at_once.residual));
    });
}

TEST_CASE("logging may be on for one rank alone", "[solvers][slow]") {
    Problem given = small_problem();
    given.tolerance = GENERATE(1e-30, 1e-7);
    given.max_iterations = GENERATE(1, 30);
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (is_stationary(problem)) {
            Problem lone = problem;
            lone.logging_ranks = lone.asking_ranks = 1;
            check_same_answer(run([&](MPI_Comm comm) { return patched::solve(problem, comm); }),
                              run([&](MPI_Comm comm) { return patched::solve(lone, comm); }));
        }
    });
}

TEST_CASE("a rank with no box need not assemble", "[solvers][slow]") {
    for_each_solver(small_problem(), [&](const Problem &problem, const Run &run) {
        Problem skipping = problem;
        skipping.idle_ranks_skip = true;
        const Outcome outcome = run([&](MPI_Comm comm) { return patched::solve(skipping, comm); });
        check_same_answer(run([&](MPI_Comm comm) { return patched::solve(problem, comm); }),
                          outcome);
        CHECK(problem.true_residual(outcome.values) < 2 * problem.tolerance);
    });
}

TEST_CASE("a rank with no box need not join a Solve that measures nothing", "[solvers][stock]") {
    Problem problem = small_problem({24, 6, 8});
    problem.solver = GENERATE(Method::pfmg, Method::smg, Method::jacobi, Method::cyclic_reduction);
    problem.preconditioner = Method::none;
    problem.tolerance = 0;
    problem.max_iterations = GENERATE(1, 3);
    HYPRE_SetCycle(GENERATE("stock", "compact"));
    INFO(problem.describe());
    const Outcome outcome = on_processes([&](MPI_Comm comm) {
        const System system(problem, comm);
        const Solvers solvers(problem, comm);
        solvers.set_up(system);
        return system.own.empty() ? Outcome() : solvers.solve(system);
    });
    CHECK(outcome.error == 0);
    CHECK(difference(by_stock(problem), outcome) < 1e-8);
}

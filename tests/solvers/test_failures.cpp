// SPDX-License-Identifier: Apache-2.0 OR MIT
// Some callers read only the error flag, and others only the residual.
#include "tests/solvers/table.hpp"

#include <cfenv>
#include <cmath>

using patched::Solvers;
using patched::System;

namespace {

// Solves, and then solves again after `change`.
Outcome solve_twice(const Problem &problem, MPI_Comm comm,
                    const std::function<void(const System &, const Solvers &)> &change) {
    const System system(problem, comm);
    const Solvers solvers(problem, comm);
    solvers.set_up(system);
    solvers.solve(system);
    HYPRE_ClearAllErrors();
    change(system, solvers);
    return solvers.solve(system);
}

void check_honest(const Problem &problem, const Outcome &outcome) {
    const double truth = problem.true_residual(outcome.values);
    INFO("reported " << outcome.residual << ", true " << truth << ", error " << outcome.error);
    if (truth <= 100 * problem.tolerance) {
        CHECK(outcome.error == 0);
        return;
    }
    CHECK(!(outcome.residual <= 100 * problem.tolerance));
    CHECK((outcome.error != 0 ||
           (is_stationary(problem) && outcome.iterations == problem.max_iterations)));
}

} // namespace

TEST_CASE("an INF or a NaN in b sets the flag, and the residual is not finite", "[solvers][slow]") {
    const double value = GENERATE(NAN, INFINITY);
    for_each_solver(small_problem(), [&](const Problem &problem, const Run &run) {
        const Outcome outcome = run([&](MPI_Comm comm) {
            return solve_twice(problem, comm, [&](const System &system, const Solvers &) {
                HYPRE_StructVectorSetValues(system.b, Index{3, 2, 6}.data(), value);
            });
        });
        CHECK(outcome.error != 0);
        CHECK(!std::isfinite(outcome.residual));
    });
}

TEST_CASE("a NaN in b is noticed after fixed cycles, and by cyclic reduction", "[solvers]") {
    Problem problem = small_problem();
    problem.solver = GENERATE(Method::pfmg, Method::smg, Method::sparse_msg, Method::jacobi,
                              Method::cyclic_reduction);
    problem.preconditioner = Method::none;
    problem.tolerance = 0;
    problem.max_iterations = 3;
    HYPRE_SetCycle(GENERATE("stock", "compact"));
    INFO(problem.describe());
    const Outcome outcome = on_processes([&](MPI_Comm comm) {
        return solve_twice(problem, comm, [&](const System &system, const Solvers &) {
            HYPRE_StructVectorSetValues(system.b, Index{3, 2, 6}.data(), NAN);
        });
    });
    CHECK(outcome.error != 0);
    CHECK((problem.solver == Method::cyclic_reduction || std::isnan(outcome.residual)));
}

// PETSc ends the run on an error, and retries the step on a NaN.
TEST_CASE("a single cycle on a NaN returns 0, and leaves the NaN in x", "[solvers]") {
    Problem given = small_problem();
    given.tolerance = GENERATE(0.0, 1e-8);
    given.max_iterations = 1;
    const bool in_matrix = GENERATE(false, true);
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (!is_stationary(problem)) {
            return;
        }
        const Outcome outcome = run([&](MPI_Comm comm) {
            const System system(problem, comm);
            int centre = 3;
            double value = NAN;
            in_matrix
                ? HYPRE_StructMatrixSetValues(system.a, Index{3, 2, 6}.data(), 1, &centre, &value)
                : HYPRE_StructVectorSetValues(system.b, Index{3, 2, 6}.data(), value);
            const Solvers solvers(problem, comm);
            solvers.set_up(system);
            return solvers.solve(system);
        });
        CHECK(outcome.error == 0);
        CHECK(std::isnan(problem.true_residual(outcome.values)));
    });
}

TEST_CASE("a row of zeros is a failure", "[solvers][slow]") {
    Problem given = small_problem();
    given.symmetric = false;
    given.max_iterations = 20;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        const Outcome outcome = run([&](MPI_Comm comm) {
            const System system(problem, comm);
            std::array<int, 7> entries{0, 1, 2, 3, 4, 5, 6};
            std::array<double, 7> zeros{};
            HYPRE_StructMatrixSetValues(system.a, Index{3, 2, 6}.data(), 7, entries.data(),
                                        zeros.data());
            const Solvers solvers(problem, comm);
            solvers.set_up(system);
            return solvers.solve(system);
        });
        CHECK(outcome.error != 0);
        // Block ILU replaces a zero pivot, so its solve merely does not converge.
        CHECK((uses(problem, Method::ilu) ? !(outcome.residual < 1e-3)
                                          : !std::isfinite(outcome.residual)));
    });
}

TEST_CASE("a singular system converges as fast as one with a tiny mass term", "[solvers][slow]") {
    Problem given = small_problem({8, 3, 24});
    given.strength = {8.0 / (3 * 24), 3.0 / (8 * 24), GENERATE(0.0, 24.0 / (8 * 3))};
    given.uniform = given.rhs_in_range = true;
    given.shift = 0;
    given.tolerance = 1e-10;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (!has_multigrid(problem)) {
            return;
        }
        Problem regular = problem;
        regular.shift = 1e-5;
        const Outcome nearby = run([&](MPI_Comm comm) { return patched::solve(regular, comm); });
        const Outcome outcome = run([&](MPI_Comm comm) { return patched::solve(problem, comm); });
        CHECK(problem.true_residual(outcome.values) < 2 * problem.tolerance);
        CHECK(outcome.iterations <= nearby.iterations * 5 / 4 + problem.steps);
    });
}

TEST_CASE("a singular system with no solution never looks solved", "[solvers][slow]") {
    Problem given = small_problem();
    given.shift = 0;
    given.rhs_offset = 0.3;
    given.max_iterations = 40;
    given.two_norm = GENERATE(true, false);
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (problem.two_norm || problem.solver == Method::pcg) {
            check_honest(problem,
                         run([&](MPI_Comm comm) { return patched::solve(problem, comm); }));
        }
    });
}

TEST_CASE("a tolerance below rounding is still met by PCG's updated residual", "[solvers]") {
    Problem given = small_problem();
    given.tolerance = 1e-18;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (problem.solver == Method::pcg) {
            const Outcome outcome =
                run([&](MPI_Comm comm) { return patched::solve(problem, comm); });
            CHECK(outcome.error == 0);
            CHECK(outcome.residual < problem.tolerance);
            CHECK(problem.true_residual(outcome.values) < 1e-13);
        }
    });
}

TEST_CASE("a singular preconditioner hides no residual, and raises no exception",
          "[solvers][slow]") {
    Problem problem = small_problem(GENERATE(Index{12, 16, 16}, Index{9, 6, 8}));
    problem.strength = {1, 1, 1};
    problem.shift = 0;
    problem.uniform = problem.rhs_in_range = true;
    problem.two_norm = false;
    problem.preconditioner = Method::jacobi;
    problem.preconditioner_cycles = GENERATE(2, 4);
    problem.solver = GENERATE(Method::pcg, Method::hybrid);
    problem.tolerance = GENERATE(1e-8, 1e-12);
    problem.max_iterations = 1000;
    HYPRE_SetFused(GENERATE(1, 0));
    INFO(problem.describe());
    std::feclearexcept(FE_INVALID);
    const Outcome outcome = by_patched(problem);
    CHECK(std::fetestexcept(FE_INVALID) == 0);
    const double truth = problem.true_residual(outcome.values);
    CHECK((truth < 1e-5 || (outcome.error != 0 && outcome.residual > truth / 2)));
}

TEST_CASE("fixed cycles set no flag", "[solvers]") {
    Problem given = small_problem();
    given.tolerance = 0;
    given.max_iterations = GENERATE(0, 1, 3);
    given.zero_guess = GENERATE(true, false);
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (is_stationary(problem)) {
            const Outcome outcome =
                run([&](MPI_Comm comm) { return patched::solve(problem, comm); });
            CHECK(outcome.error == 0);
            CHECK(outcome.iterations == problem.max_iterations);
        }
    });
}

TEST_CASE("cycles that run out short of a tolerance set no flag", "[solvers]") {
    Problem given = small_problem();
    given.tolerance = 1e-14;
    given.max_iterations = 2;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        const Outcome outcome = run([&](MPI_Comm comm) { return patched::solve(problem, comm); });
        CHECK((outcome.error == 0) == is_stationary(problem));
        CHECK(outcome.residual > problem.true_residual(outcome.values) / 2);
    });
}

TEST_CASE("a zero b gives x = 0 at once, whatever was solved before", "[solvers]") {
    for_each_solver(small_problem(), [&](const Problem &problem, const Run &run) {
        const Outcome outcome = run([&](MPI_Comm comm) {
            return solve_twice(problem, comm, [&](const System &system, const Solvers &) {
                HYPRE_StructVectorSetConstantValues(system.b, 0);
            });
        });
        CHECK(outcome.error == 0);
        CHECK(outcome.iterations == 0);
        CHECK(outcome.residual == 0);
        CHECK(outcome.values == std::vector<double>(outcome.values.size()));
    });
}

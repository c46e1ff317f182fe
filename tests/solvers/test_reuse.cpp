// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/solvers/table.hpp"
#include "tests/support/allocations.hpp"

#include <cmath>
#include <map>

using patched::Solvers;
using patched::System;

namespace {

// How many more blocks are allocated after a second `work` than after the first, which fills pools.
long growth_in(const std::function<void()> &work) {
    work();
    const long before = live_allocations();
    work();
    return live_allocations() - before;
}

} // namespace

TEST_CASE("a second Setup gives a new solver's result", "[solvers][slow]") {
    const Index first_cells = GENERATE(Index{7, 6, 8}, Index{3, 2, 2});
    Problem second = small_problem();
    second.symmetric = false;
    second.strength = {0.05, 0.2, 1};
    for_each_solver(second, [&](const Problem &problem, const Run &run) {
        const Problem first = small_problem(first_cells);
        const Outcome expected = run([&](MPI_Comm comm) { return patched::solve(problem, comm); });
        const Outcome actual = run([&](MPI_Comm comm) {
            const Solvers solvers(problem, comm);
            {
                const System system(first, comm);
                solvers.set_up(system);
                solvers.solve(system);
                HYPRE_ClearAllErrors();
            }
            const System system(problem, comm);
            solvers.set_up(system);
            return solvers.solve(system);
        });
        CHECK(actual.iterations == expected.iterations);
        CHECK(actual.values == expected.values);
        CHECK(problem.true_residual(actual.values) < 2 * problem.tolerance);
    });
}

TEST_CASE("PFMG keeps the caller's settings for a second Setup, and none of its own", "[solvers]") {
    Problem problem = small_problem();
    problem.solver = Method::pfmg;
    problem.preconditioner = Method::none;
    std::array<double, 3> spacing{1, 2, 3};
    const auto solve = [&](int set_ups) {
        const System system(problem, MPI_COMM_SELF);
        const Solvers solvers(problem, MPI_COMM_SELF);
        HYPRE_StructPFMGSetDxyz(solvers.outer.handle, spacing.data());
        while (set_ups-- > 0) {
            HYPRE_StructPFMGSetRelaxType(solvers.outer.handle, 1 + set_ups);
            solvers.set_up(system);
        }
        return solvers.solve(system);
    };
    CHECK(solve(2).values == solve(1).values);
}

TEST_CASE("no solver leaks in Setup, in Solve, after an error or at its end", "[solvers][slow]") {
    Problem given = small_problem();
    given.tolerance = GENERATE(0.0, 1e-7);
    given.max_iterations = 3;
    for_each_solver(given, [&](const Problem &problem, const Run & /*run*/) {
        const auto use = [&](const Solvers &solvers) {
            const System system(problem, MPI_COMM_SELF);
            solvers.set_up(system);
            solvers.solve(system);
            HYPRE_StructVectorSetValues(system.b, Index{3, 2, 6}.data(), NAN);
            solvers.solve(system);
        };
        CHECK(growth_in([&] { use(Solvers(problem, MPI_COMM_SELF)); }) == 0);
        const Solvers solvers(problem, MPI_COMM_SELF);
        CHECK(growth_in([&] { use(solvers); }) == 0);
    });
}

TEST_CASE("Initialize clears a matrix or vector that has data, and leaks nothing", "[solvers]") {
    Problem problem = small_problem();
    problem.symmetric = GENERATE(true, false);
    problem.solver = GENERATE(Method::pcg, Method::smg);
    const Outcome expected = by_patched(problem);
    const System system(problem, MPI_COMM_WORLD);
    const Solvers solvers(problem, MPI_COMM_WORLD);
    solvers.set_up(system);
    solvers.solve(system);
    CHECK(growth_in([&] {
              HYPRE_StructMatrixInitialize(system.a);
              HYPRE_StructVectorInitialize(system.x);
          }) == 0);
    const std::vector<double> zeros(problem.bounds.cells());
    CHECK(system.values_of(system.x) == zeros);
    HYPRE_StructMatrixMatvec(1, system.a, system.b, 0, system.x);
    CHECK(system.values_of(system.x) == zeros);

    system.write_matrix(1);
    HYPRE_StructMatrixAssemble(system.a);
    check_same_answer(expected, on_processes([&](MPI_Comm) { return solvers.solve(system); }));
}

// The sanitizers' builds see an overrun at once; here it would corrupt the heap.
TEST_CASE("the iteration limit and the logging may change after Setup", "[solvers][slow]") {
    for_each_solver(small_problem(), [&](const Problem &problem, const Run &run) {
        Problem brief = problem;
        brief.max_iterations = 1;
        const Outcome outcome = run([&](MPI_Comm comm) {
            const System system(problem, comm);
            const Solvers solvers(brief, comm);
            solvers.set_up(system);
            solvers.outer.set_limit(solvers.outer.handle, problem.max_iterations);
            const std::map<Method, HYPRE_Int (*)(HYPRE_StructSolver, HYPRE_Int)> set_logging{
                {Method::pcg, HYPRE_StructPCGSetLogging},
                {Method::gmres, HYPRE_StructGMRESSetPrintLevel},
                {Method::flex_gmres, HYPRE_StructFlexGMRESSetPrintLevel},
                {Method::lgmres, HYPRE_StructLGMRESSetPrintLevel},
                {Method::bicgstab, HYPRE_StructBiCGSTABSetLogging}};
            if (set_logging.count(problem.solver) > 0) {
                set_logging.at(problem.solver)(solvers.outer.handle, 1);
            }
            return solvers.solve(system);
        });
        CHECK(outcome.iterations > 1);
        CHECK(outcome.residual < problem.tolerance);
        CHECK(problem.true_residual(outcome.values) < 2 * problem.tolerance);
    });
}

TEST_CASE("GMRES's basis may grow after Setup", "[solvers]") {
    const auto [method, set_size] =
        GENERATE(std::pair(Method::gmres, &HYPRE_StructGMRESSetKDim),
                 std::pair(Method::flex_gmres, &HYPRE_StructFlexGMRESSetKDim),
                 std::pair(Method::lgmres, &HYPRE_StructLGMRESSetKDim));
    Problem problem = small_problem();
    problem.solver = method;
    problem.preconditioner = Method::diagonal;
    const auto solve = [&, set_size = set_size](int size_at_set_up) {
        const System system(problem, MPI_COMM_SELF);
        const Solvers solvers(problem, MPI_COMM_SELF);
        set_size(solvers.outer.handle, size_at_set_up);
        solvers.set_up(system);
        set_size(solvers.outer.handle, 30);
        return solvers.solve(system);
    };
    CHECK(solve(3).values == solve(30).values);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Systems that have a solution, on which stock fails or says that it has.
#include "tests/solvers/table.hpp"

using patched::Solvers;
using patched::System;

namespace {

Outcome check_solved(const Problem &problem, const Run &run) {
    Outcome outcome = run([&](MPI_Comm comm) { return patched::solve(problem, comm); });
    CAPTURE(outcome.iterations, outcome.residual);
    CHECK(outcome.error == 0);
    CHECK(problem.true_residual(outcome.values) < (problem.two_norm ? 5 : 50) * problem.tolerance);
    return outcome;
}

Problem laplacian(const Index &cells) {
    Problem problem = small_problem(cells);
    problem.strength = {1, 1, 1};
    problem.shift = 0;
    problem.uniform = problem.rhs_in_range = true;
    problem.tolerance = 1e-8;
    return problem;
}

} // namespace

TEST_CASE("an exact guess is a success", "[solvers][slow]") {
    Problem given = laplacian({7, 6, 8});
    given.shift = 1;
    given.tolerance = GENERATE(1e-8, 0.0);
    given.two_norm = GENERATE(true, false);
    given.max_iterations = 5;
    given.zero_guess = false;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        const Outcome outcome = run([&](MPI_Comm comm) {
            const System system(problem, comm);
            const Solvers solvers(problem, comm);
            HYPRE_StructVectorSetConstantValues(system.x, 2);
            HYPRE_StructVectorSetValues(system.x, Index{3, 2, 6}.data(), 5);
            HYPRE_StructMatrixMatvec(1, system.a, system.x, 0, system.b);
            solvers.set_up(system);
            return solvers.solve(system);
        });
        CHECK(outcome.error == 0);
        CHECK(outcome.residual < 1e-14);
        CHECK(std::abs(outcome.values.front() - 2) < 1e-13);
    });
}

TEST_CASE("Hybrid succeeds when its second solver does", "[solvers]") {
    Problem given = small_problem();
    given.hybrid_type = GENERATE(1, 2, 3);
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (problem.solver == Method::hybrid) {
            CHECK(check_solved(problem, run).iterations > 2);
        }
    });
}

TEST_CASE("a negated system has the same iterations and answer", "[solvers][slow]") {
    Problem given = small_problem();
    given.two_norm = GENERATE(true, false);
    const auto compare = [](const Problem &problem, const Run &run) {
        Problem negated = problem;
        negated.matrix_scale = negated.rhs_scale = -1;
        check_same_answer(run([&](MPI_Comm comm) { return patched::solve(problem, comm); }),
                          check_solved(negated, run));
    };
    for_each_solver(given, compare);
}

TEST_CASE("PCG solves a negative matrix with a positive preconditioner, or the compact cycle") {
    Problem problem = small_problem();
    problem.matrix_scale = -1;
    HYPRE_SetCycle("compact");
    const std::string report = report_of([&] { check_solved(problem, on_processes); });
    CHECK(mentions(report, "PCG: conjugate gradients in single precision"));
    CHECK(!mentions(report, "not the compact cycle"));

    const System system(problem, MPI_COMM_SELF);
    const Solvers solvers(problem, MPI_COMM_SELF);
    HYPRE_PCGSetPrecond(reinterpret_cast<HYPRE_Solver>(solvers.outer.handle),
                        reinterpret_cast<HYPRE_PtrToSolverFcn>(hypre_StructKrylovIdentity),
                        reinterpret_cast<HYPRE_PtrToSolverFcn>(hypre_StructKrylovIdentitySetup),
                        nullptr);
    solvers.set_up(system);
    const Outcome outcome = solvers.solve(system);
    CHECK(outcome.error == 0);
    CHECK(problem.true_residual(outcome.values) < problem.tolerance);
}

TEST_CASE("a red-black cycle from zero depends neither on x nor on earlier cycles", "[solvers]") {
    Problem given = laplacian(GENERATE(Index{15, 16, 16}, Index{12, 6, 8}, Index{1, 8, 8}));
    given.period[0] = given.bounds.size(0);
    given.self_coupled = true;
    given.outward = 1;
    given.constant = GENERATE(ConstantEntries::none, ConstantEntries::all);
    given.relax_type = GENERATE(2, 3);
    given.tolerance = 0;
    given.max_iterations = 1;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        const auto last_of = [&](int cycles) {
            return run([&](MPI_Comm comm) {
                const System system(problem, comm);
                const Solvers solvers(problem, comm);
                solvers.set_up(system);
                for (int cycle = 1; cycle < cycles; ++cycle) {
                    solvers.solve(system);
                    HYPRE_StructVectorSetConstantValues(system.x, 7);
                }
                return solvers.solve(system);
            });
        };
        if (problem.solver == Method::pfmg) {
            CHECK((last_of(1).values == last_of(2).values));
        }
    });
}

TEST_CASE("red-black PFMG preconditions a periodic channel", "[solvers][slow]") {
    const int side = GENERATE(12, 20, 8);
    Problem given = laplacian({side, side, 24});
    given.period = {side, side, 0};
    given.strength[2] = side == 8 ? 1 : 5;
    given.symmetric = false;
    given.relax_type = 2;
    given.skip = 1;
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (problem.preconditioner == Method::pfmg && problem.solver != Method::hybrid) {
            check_solved(problem, run);
        }
    });
}

TEST_CASE("a guess far larger than the solution does not stall a Krylov solver",
          "[solvers][slow]") {
    Problem given = small_problem({20, 20, 16});
    given.shift = 0.01;
    given.jumps = Jumps::blocks;
    given.jump = 30;
    given.zero_guess = false;
    given.guess_scale = GENERATE(1e6, 1e9);
    given.tolerance = 1e-10;
    given.recompute_residual = true;
    given.two_norm = GENERATE(true, false);
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (problem.preconditioner == Method::pfmg && problem.solver != Method::hybrid &&
            (problem.two_norm || problem.solver == Method::pcg)) {
            CHECK(check_solved(problem, run).iterations < 80);
        }
    });
}

TEST_CASE("SMG solves a grid with sealed rooms", "[solvers][seeds][slow]") {
    for (unsigned seed = 0; seed < sample(120); ++seed) {
        Random random(seed);
        const bool is_flat = seed % 4 != 1;
        Problem problem = laplacian(is_flat ? Index{24, 24, 1} : Index{18, 9, 10});
        problem.seed = seed;
        problem.symmetric = false;
        problem.outward = 1;
        problem.rooms = {{{7, 7, 0}, {9, 9, 0}}};
        if (is_flat) {
            problem.ndim = 2;
            problem.boxes = {problem.bounds};
        }
        if (seed > 0) {
            problem.rooms.clear();
            cut(random, problem.bounds, random.between(1, 5), problem.ndim, problem.rooms);
            problem.boxes.clear();
            cut(random, problem.bounds, random.between(0, 2), problem.ndim, problem.boxes);
            problem.owners = {0, 1, 2, 3};
            problem.uniform = random.one_in(2);
            problem.symmetric = random.one_in(2);
            problem.outward = problem.symmetric ? 0 : random.between(0, 1);
        }
        problem.mark_cells();
        problem.solver = random.pick({Method::smg, Method::pcg});
        problem.preconditioner = problem.solver == Method::pcg ? Method::smg : Method::none;
        HYPRE_SetCycle(seed % 5 == 4 ? "compact" : "stock");
        INFO(problem.describe());
        check_solved(problem, on_processes);
    }
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include "ep/runtime/counters.hpp"

#include <HYPRE_parallel_for.h>

namespace {

Problem random_definite_problem(unsigned seed, Method preconditioner) {
    Random random(seed);
    const int ndim = random.pick({2, 3});
    Problem problem = random_grid(seed, ndim, ndim == 2 ? 70 : 20);
    problem.reach = random.between(1, ndim);
    problem.zero_guess = random.one_in(2);
    problem.solver = Method::cbcg;
    problem.preconditioner = preconditioner;
    problem.max_iterations = 3000;
    return problem;
}

} // namespace

TEST_CASE("CBCG has the iterates of stock's PCG", "[seeds]") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    for (unsigned seed = 0; seed < sample(30); ++seed) {
        Problem problem = random_definite_problem(seed, Method::diagonal);
        problem.steps = 1 + static_cast<int>(seed % 6);
        problem.max_iterations = 11;
        problem.tolerance = 0;
        INFO(problem.describe());
        if (problem.bounds.cells() < 200) {
            continue;
        }
        HYPRE_SetFused(static_cast<int>(seed % 5 != 0));
        const Outcome actual = by_patched(problem);
        problem.solver = Method::pcg;
        check_same_answer(by_stock(problem), actual);
    }
}

TEST_CASE("CBCG reaches the tolerance with every symmetric preconditioner", "[seeds]") {
    for (unsigned seed = 100; seed < 100 + sample(60); ++seed) {
        const Method inner = std::array{Method::pfmg, Method::ilu,      Method::jacobi,
                                        Method::pfmg, Method::diagonal, Method::smg}[seed % 6];
        Problem problem = random_definite_problem(seed, inner);
        if (inner == Method::smg && (problem.period != Index{} || problem.reach > 1)) {
            problem.preconditioner = Method::ilu;
        }
        problem.steps = Random(~seed).pick({3, 12, 12, 24});
        problem.tolerance = 1e-10;
        problem.matrix_scale = Random(seed).pick({1.0, 1e-45, 1e60});
        problem.zero_guess = problem.zero_guess || problem.matrix_scale != 1;
        INFO(problem.describe());
        const Outcome outcome = on_endpoints(endpoint_layouts()[seed % 4], [&](MPI_Comm comm) {
            HYPRE_SetEmulateDevice(seed % 5 == 0 ? "staged" : "off");
            HYPRE_SetPrecision(seed % 12 == 0 ? "single" : "double");
            return patched::solve(problem, comm);
        });
        CHECK(outcome.error == 0);
        CHECK(outcome.residual <= problem.tolerance);
        CHECK(problem.true_residual(outcome.values) < 1.01 * problem.tolerance);
    }
}

TEST_CASE("CBCG shortens its step under a strong preconditioner") {
    Problem problem = cube_problem(16);
    problem.max_iterations = 100;
    problem.tolerance = 1e-12;
    problem.npre = problem.npost = 3;
    const int by_pcg = by_stock(problem).iterations;
    problem.solver = Method::cbcg;
    Outcome outcome;
    CHECK(mentions(report_of([&] { outcome = by_patched(problem); }), "the basis lost rank"));
    CHECK(problem.true_residual(outcome.values) < 1.01e-12);
    CHECK(outcome.iterations <= by_pcg + problem.steps + 2);
}

TEST_CASE("CBCG does not report a convergence that the true residual denies") {
    Problem problem = cube_problem(12);
    problem.solver = Method::cbcg;
    problem.preconditioner = GENERATE(Method::pfmg, Method::ilu);
    problem.max_iterations = 200;
    problem.tolerance = 1e-19;
    const Outcome outcome = by_patched(problem);
    CHECK(outcome.error == HYPRE_ERROR_CONV);
    CHECK(outcome.iterations == 200);
    CHECK(outcome.residual > 1e-17);
    CHECK(problem.true_residual(outcome.values) < 1e-12);
}

TEST_CASE("CBCG follows a rewritten matrix, takes zeros, and names what it cannot solve") {
    Problem problem = cube_problem(12);
    problem.preconditioner = Method::diagonal;
    problem.max_iterations = 500;
    problem.tolerance = 1e-12;
    problem.rewrite = Rewrite::between_solves;
    problem.reassemble = true;
    const Outcome expected = by_stock(problem);
    problem.solver = Method::cbcg;
    problem.preconditioner = Method::ilu;
    problem.reassemble = false;
    CHECK(difference(expected, by_patched(problem)) < 1e-9);

    problem.rewrite = Rewrite::never;
    problem.zero_guess = false;
    problem.rhs_scale = 0;
    const Outcome zero = by_patched(problem);
    CHECK(zero.error == 0);
    CHECK((zero.values == std::vector<double>(zero.values.size())));

    const auto complaint = [&] {
        return report_of([&] { CHECK(by_patched(problem).error != 0); });
    };
    problem.rhs_scale = NAN;
    CHECK(mentions(complaint(), "an INF or a NaN"));
    problem.matrix_scale = NAN;
    CHECK(mentions(complaint(), "that are definite"));
    problem.steps = 25;
    CHECK(mentions(complaint(), "takes 1 to 24, not 25"));
}

TEST_CASE("CBCG with block ILU gives the same bits on any team", "[slow]") {
    Problem problem = cube_problem(52);
    problem.solver = Method::cbcg;
    problem.preconditioner = Method::ilu;
    problem.max_iterations = 30;
    const Outcome alone = by_patched(problem);
    HYPRE_SetTeamSize(3);
    const long long before = hypre_ep::counters.threaded_loops;
    CHECK((by_patched(problem).values == alone.values));
    CHECK(hypre_ep::counters.threaded_loops - before > 3L * problem.max_iterations);
}

TEST_CASE("CBCG logs a residual for each basis, and only if it is asked to", "[slow]") {
    const Problem problem = cube_problem(16);
    const patched::System system(problem, MPI_COMM_WORLD);
    const int logging = GENERATE(0, 1);
    HYPRE_StructSolver solver = nullptr;
    HYPRE_StructCBCGCreate(MPI_COMM_WORLD, &solver);
    HYPRE_StructCBCGSetNumSteps(solver, 4);
    HYPRE_StructCBCGSetTol(solver, 0);
    HYPRE_StructCBCGSetMaxIter(solver, 12);
    HYPRE_StructCBCGSetLogging(solver, logging);
    HYPRE_StructCBCGSetPrecond(solver, HYPRE_StructDiagScale, HYPRE_StructDiagScaleSetup, nullptr);
    HYPRE_StructCBCGSetup(solver, system.a, system.b, system.x);
    HYPRE_StructCBCGSolve(solver, system.a, system.b, system.x);
    HYPRE_Int size = -1;
    HYPRE_StructCBCGGetLogSize(solver, &size);
    CHECK(size == 4 * logging);

    Problem plain = problem;
    plain.preconditioner = Method::diagonal;
    plain.tolerance = 0;
    HYPRE_Int iteration = -1;
    double norm = 0;
    for (HYPRE_Int index = 0; index < size; ++index) {
        HYPRE_StructCBCGGetLogEntry(solver, index, &iteration, &norm);
        CHECK(iteration == 4 * index);
        plain.max_iterations = iteration;
        const Outcome pcg = by_stock(plain);
        CHECK(std::abs(norm / plain.true_residual(pcg.values) - 1) < 1e-6);
    }
    CHECK(HYPRE_StructCBCGGetLogEntry(solver, size, &iteration, &norm) != 0);
    HYPRE_ClearAllErrors();
    HYPRE_StructCBCGDestroy(solver);
}

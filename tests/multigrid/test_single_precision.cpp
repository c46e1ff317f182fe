// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"
#include "tests/support/traps.hpp"

namespace {

// Returns the report.
std::string check_as_good_as_double(const Problem &problem, int extra_iterations = 2) {
    const Outcome expected = by_stock(problem);
    REQUIRE(expected.residual < problem.tolerance);
    Outcome actual;
    std::string report = report_of([&] { actual = by_patched(problem); });
    CHECK(actual.error == expected.error);
    CHECK(actual.residual < problem.tolerance);
    CHECK(actual.iterations <= expected.iterations + extra_iterations);
    if (problem.shift > 0) {
        CHECK(difference(expected, actual) < 1000 * problem.tolerance);
    }
    return report;
}

bool stayed_single(const std::string &report) {
    return mentions(report, "levels, in single precision") && !mentions(report, "back to double");
}

Problem to_twelve_digits() {
    Problem problem = cube_problem(20);
    problem.tolerance = 1e-12;
    problem.max_iterations = 100;
    problem.recompute_residual = true;
    return problem;
}

} // namespace

TEST_CASE("single precision converges as double does on random problems", "[seeds][slow]") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    HYPRE_SetPrecision("single");
    unsigned single = 0;
    for (unsigned seed = 0; seed < sample(120); ++seed) {
        Problem problem = random_pfmg_problem(seed);
        problem.solver = Method::pcg;
        problem.preconditioner = Method::pfmg;
        problem.npre = problem.npost = 1 + static_cast<int>(seed % 2);
        // Plain Jacobi hardly damps the roughest mode, so rounding decides its iteration count.
        problem.relax_type = std::max(1, problem.relax_type);
        problem.tolerance = 1e-11;
        problem.max_iterations = 50;
        const Outcome in_double = by_stock(problem);
        if (in_double.error == 0 && in_double.iterations < 30) {
            INFO(problem.describe());
            single += stayed_single(check_as_good_as_double(problem, 4)) ? 1 : 0;
        }
    }
    CHECK(single > sample(50));
}

TEST_CASE("single precision takes magnitudes that float cannot hold", "[slow]") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    HYPRE_SetPrecision("single");
    Problem problem = to_twelve_digits();
    problem.matrix_scale = GENERATE(1e-45, 1.0, 1e60);
    problem.rhs_scale = GENERATE(1e-45, 1.0, 1e60);
    CAPTURE(problem.matrix_scale, problem.rhs_scale);
    CHECK(stayed_single(check_as_good_as_double(problem)));
}

TEST_CASE("single precision solves singular systems", "[slow]") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    HYPRE_SetPrecision("single");
    Problem problem = to_twelve_digits();
    problem.shift = 0;
    problem.tolerance = 1e-9; // stock itself stalls soon after
    problem.period = GENERATE(Index{}, Index{20, 20, 20});
    problem.relax_type = GENERATE(1, 2);
    CAPTURE(problem.describe());
    // Stock's bottom level divides by rounding noise, so with some compiler flags it breaks down.
    const Outcome stock = by_stock(problem);
    Outcome actual;
    CHECK(stayed_single(report_of([&] { actual = by_patched(problem); })));
    CHECK(actual.error == 0);
    CHECK(actual.residual < problem.tolerance);
    CHECK(actual.iterations <= (stock.residual < problem.tolerance ? stock.iterations + 2 : 20));
}

TEST_CASE("single precision serves the other Krylov solvers") {
    HYPRE_SetPrecision("single");
    Problem problem = to_twelve_digits();
    problem.solver = GENERATE(Method::gmres, Method::flex_gmres, Method::lgmres, Method::bicgstab,
                              Method::hybrid);
    CAPTURE(problem.describe());
    CHECK(stayed_single(check_as_good_as_double(problem, 1)));
}

TEST_CASE("single precision serves PFMG alone, to a tolerance beyond float's", "[slow]") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    HYPRE_SetPrecision("single");
    Problem problem = to_twelve_digits();
    problem.solver = Method::pfmg;
    problem.preconditioner = Method::none;
    problem.relax_type = GENERATE(1, 2);
    problem.skip = GENERATE(0, 1);
    problem.matrix_scale = GENERATE(1e-45, 1.0);
    problem.max_iterations = 200;
    CAPTURE(problem.describe());
    CHECK(stayed_single(check_as_good_as_double(problem, 1)));
    CHECK(problem.true_residual(by_patched(problem).values) < problem.tolerance);
}

TEST_CASE("PFMG alone goes back to double precision if single would miss the tolerance") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    HYPRE_SetPrecision("single");
    Problem problem = cube_problem(16);
    problem.solver = Method::pfmg;
    problem.preconditioner = Method::none;
    problem.shift = 1e-10; // so nearly singular that float cannot tell
    problem.tolerance = 1e-4;
    problem.max_iterations = 60;
    const Outcome expected = by_stock(problem);
    REQUIRE(expected.residual < problem.tolerance);
    Outcome actual;
    CHECK(mentions(report_of([&] { actual = by_patched(problem); }), "converges too slowly"));
    CHECK(problem.true_residual(actual.values) < problem.tolerance);
}

TEST_CASE("single precision says why it is not used", "[slow]") {
    HYPRE_SetPrecision(world_rank() == 1 ? "double" : "single");
    Problem problem = to_twelve_digits();
    CHECK(
        mentions(check_as_good_as_double(problem), "not in single precision: the ranks disagree"));

    HYPRE_SetPrecision("single");
    problem.solver = Method::pfmg;
    problem.preconditioner = Method::none;
    problem.tolerance = 0;
    CHECK(mentions(report_of([&] { by_patched(problem); }),
                   "not in single precision: with no tolerance"));

    CHECK(HYPRE_SetPrecision("half") != 0);
    HYPRE_ClearAllErrors();
}

TEST_CASE("single precision outlasts a right-hand side whose square is zero") {
    Problem problem = cube_problem(12);
    problem.solver = Method::pfmg;
    problem.preconditioner = Method::none;
    problem.max_iterations = 1;
    problem.tolerance = 0;
    problem.rhs_scale = GENERATE(0.0, 1e-200);
    const Outcome expected = by_stock(problem);
    HYPRE_SetPrecision("single");
    Outcome actual;
    CHECK(stayed_single(report_of([&] { actual = by_patched(problem); })));
    CHECK((problem.rhs_scale == 0 ? actual.values == expected.values
                                  : difference(expected, actual) < 1e-4));
}

TEST_CASE("single precision raises no floating-point exception on idle ranks or tiny matrices") {
    HYPRE_SetPrecision("single");
    Problem problem = to_twelve_digits();
    problem.owners.assign(problem.owners.size(), 2);
    problem.matrix_scale = GENERATE(1e-45, 1.0, 1e60);
    const Traps traps;
    CHECK(stayed_single(check_as_good_as_double(problem)));
}

TEST_CASE("a solver that goes back to double precision has its operators' every bit") {
    Problem problem = cube_problem(GENERATE(5, 20));
    problem.symmetric = GENERATE(true, false);
    problem.matrix_scale = 1e-30;
    const auto two_cycles_after_setup_in = [&](const char *precision) {
        HYPRE_SetPrecision(precision);
        const patched::System system(problem, MPI_COMM_WORLD);
        HYPRE_StructSolver pfmg = nullptr;
        HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);
        HYPRE_StructPFMGSetTol(pfmg, 0);
        HYPRE_StructPFMGSetZeroGuess(pfmg);
        HYPRE_StructPFMGSetMaxIter(pfmg, 1);
        HYPRE_StructPFMGSetup(pfmg, system.a, system.b, system.x);
        HYPRE_StructPFMGSetMaxIter(pfmg, 2);
        HYPRE_StructPFMGSolve(pfmg, system.a, system.b, system.x);
        HYPRE_StructPFMGDestroy(pfmg);
        return system.values_of(system.x);
    };
    std::vector<double> values;
    CHECK(mentions(report_of([&] { values = two_cycles_after_setup_in("single"); }),
                   "back to double"));
    CHECK((values == two_cycles_after_setup_in("double")));
}

namespace {
thread_local int reductions = 0;
} // namespace

// Through MPI's profiling interface, this sees all of the program's calls.
extern "C" int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm comm) {
    ++reductions;
    return PMPI_Allreduce(in, out, count, type, op, comm);
}

TEST_CASE("a single-precision cycle under the caller's own loop makes no reduction") {
    Problem problem = cube_problem(16);
    problem.solver = Method::pfmg;
    problem.tolerance = 0;
    problem.max_iterations = 1;
    HYPRE_SetPrecision("single");
    const patched::System system(problem, MPI_COMM_WORLD);
    const patched::Solvers solvers(problem, MPI_COMM_WORLD);
    const std::string report = report_of([&] {
        solvers.set_up(system);
        solvers.solve(system);
        const int before = reductions;
        HYPRE_StructPFMGSolve(solvers.outer.handle, system.a, system.b, system.x);
        CHECK(reductions == before);
    });
    CHECK(reductions > 0);
    CHECK(mentions(report, "in single precision"));
    CHECK(!mentions(report, "double precision"));
}

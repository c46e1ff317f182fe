// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/solvers/table.hpp"

#include "ep/runtime/counters.hpp"

#include <_hypre_struct_ls.h>
#include <cfenv>

namespace {

struct Pcg {
    Pcg() { HYPRE_StructPCGCreate(MPI_COMM_WORLD, &handle); }
    Pcg(const Pcg &) = delete;
    ~Pcg() { HYPRE_StructPCGDestroy(handle); }

    HYPRE_Solver generic() const { return reinterpret_cast<HYPRE_Solver>(handle); }
    const hypre_PCGData &data() const { return *reinterpret_cast<hypre_PCGData *>(handle); }
    void set_up() const { HYPRE_StructPCGSetup(handle, system.a, system.b, system.x); }
    void solve() const { HYPRE_StructPCGSolve(handle, system.a, system.b, system.x); }

    Problem problem = cube_problem(10);
    patched::System system{problem, MPI_COMM_WORLD};
    HYPRE_StructSolver handle = nullptr;
};

// The norms of a solve with one of PCG's options set.
std::vector<double> log_with(int option, int fused) {
    HYPRE_SetFused(fused);
    const Pcg pcg;
    HYPRE_StructSolver pfmg = nullptr;
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);
    HYPRE_StructPFMGSetMaxIter(pfmg, 1);
    HYPRE_StructPFMGSetTol(pfmg, 0);
    HYPRE_StructPFMGSetZeroGuess(pfmg);
    HYPRE_StructPCGSetPrecond(pcg.handle, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
    HYPRE_PCGSetLogging(pcg.generic(), 1);
    HYPRE_PCGSetTwoNorm(pcg.generic(), option % 2);
    const std::function<void(HYPRE_Solver)> options[] = {
        [](HYPRE_Solver solver) { HYPRE_PCGSetAbsoluteTol(solver, 1e-2); },
        [](HYPRE_Solver solver) { HYPRE_PCGSetAbsoluteTolFactor(solver, 1e6); },
        [](HYPRE_Solver solver) { HYPRE_PCGSetResidualTol(solver, 1e-3); },
        [](HYPRE_Solver solver) { HYPRE_PCGSetConvergenceFactorTol(solver, 0.01); },
        [](HYPRE_Solver solver) { HYPRE_PCGSetStopCrit(solver, 1); },
        [](HYPRE_Solver solver) { HYPRE_PCGSetRecomputeResidualP(solver, 2); },
        [](HYPRE_Solver solver) { HYPRE_PCGSetFlex(solver, 1); },
    };
    options[option / 2](pcg.generic());
    pcg.set_up();
    pcg.solve();
    HYPRE_StructPFMGDestroy(pfmg);
    std::vector<double> log(pcg.data().norms, pcg.data().norms + pcg.data().num_iterations + 1);
    log.push_back(pcg.data().rel_residual_norm);
    log.push_back(pcg.data().converged);
    return log;
}

} // namespace

TEST_CASE("fused PCG stops and logs as the stock loop does with each option") {
    const int option = GENERATE(range(0, 14));
    CAPTURE(option);
    const std::vector<double> expected = log_with(option, 0);
    const std::vector<double> actual = log_with(option, 1);
    REQUIRE(actual.size() == expected.size());
    for (size_t i = 0; i < actual.size(); ++i) {
        CHECK(std::abs(actual[i] - expected[i]) <= 1e-6 * expected[i]);
    }
}

TEST_CASE("PCG makes two reductions in an iteration, and still spares the last cycle") {
    Problem problem = cube_problem(20);
    problem.preconditioner = GENERATE(Method::pfmg, Method::diagonal);
    problem.max_iterations = 500;
    const hypre_ep::Counters before = hypre_ep::counters;
    const int iterations = by_patched(problem).iterations;
    const long long passes = hypre_ep::counters.fused_passes - before.fused_passes;
    CHECK(iterations > 8);
    CHECK(hypre_ep::counters.reductions - before.reductions <= 2 * iterations + 3);

    // With no tolerance nothing is spared, and there is a cycle before the first iteration.
    problem.tolerance = 0;
    problem.max_iterations = iterations - 1;
    by_patched(problem);
    CHECK(hypre_ep::counters.fused_passes - before.fused_passes == 2 * passes);
}

TEST_CASE("a caller that traps invalid arithmetic can solve") {
    Problem problem = cube_problem(16);
    problem.solver = GENERATE(Method::pcg, Method::cbcg);
    problem.preconditioner = GENERATE(Method::pfmg, Method::ilu);
    problem.max_iterations = 200;
    problem.steps = 24;
    std::feclearexcept(FE_ALL_EXCEPT);
    CHECK(patched::solve(problem, MPI_COMM_WORLD).error == 0);
    CHECK(std::fetestexcept(FE_INVALID | FE_DIVBYZERO) == 0);
}

TEST_CASE("flexible PCG frees its vectors at a new set-up") {
    const Pcg pcg;
    HYPRE_PCGSetFlex(pcg.generic(), 1);
    pcg.set_up();
    const int users = hypre_StructGridRefCount(pcg.system.grid);
    pcg.set_up();
    CHECK(hypre_StructGridRefCount(pcg.system.grid) == users);
}

TEST_CASE("PCG reports a zero residual for a zero right-hand side") {
    const Pcg pcg;
    pcg.set_up();
    pcg.solve();
    REQUIRE(pcg.data().rel_residual_norm > 0);
    HYPRE_StructVectorSetConstantValues(pcg.system.b, 0);
    pcg.solve();
    CHECK(pcg.data().rel_residual_norm == 0);
    CHECK(pcg.data().num_iterations == 0);
}

// A diagonal just above singular makes x so large that the updated residual drifts.
TEST_CASE("PCG reports the true residual where the updated one has drifted", "[slow]") {
    Problem problem = small_problem({24, 20, 4});
    problem.shift = 1e-13;
    problem.rhs_offset = 0.3;
    problem.tolerance = 1e-9;
    problem.preconditioner = GENERATE(Method::diagonal, Method::smg, Method::pfmg);
    problem.max_iterations = 600;
    INFO(problem.describe());
    if (problem.preconditioner == Method::diagonal) {
        const Outcome before = by_stock(problem);
        REQUIRE(before.error == 0);
        REQUIRE(problem.true_residual(before.values) > 1e-5);
    }
    HYPRE_SetCycle(GENERATE("stock", "compact"));
    HYPRE_SetFused(GENERATE(0, 1));
    const Outcome outcome = by_patched(problem);
    const double truth = problem.true_residual(outcome.values);
    CHECK((outcome.error & HYPRE_ERROR_CONV) != 0);
    CHECK(outcome.residual > truth / 3);
    CHECK(outcome.residual < truth * 3);
}

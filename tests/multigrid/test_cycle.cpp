// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include "ep/runtime/counters.hpp"

#include <HYPRE_parallel_for.h>

namespace {

// These problems are small, so by default all would be gathered at once and none overlapped.
void vary_communication(unsigned seed) {
    Random random(seed * 7 + 1);
    HYPRE_SetGatherCells(random.pick({0, 8, 128, 1024}));
    HYPRE_SetGatherRanks(random.pick({2, 64}));
    HYPRE_SetOverlap(random.pick({"auto", "always"}));
}

} // namespace

TEST_CASE("the fused cycle has stock's residual after each iteration", "[seeds][slow]") {
    const unsigned problems = sample(240);
    unsigned fused = 0;
    for (unsigned seed = 0; seed < problems; ++seed) {
        Problem problem = random_pfmg_problem(seed);
        INFO(problem.describe());
        HYPRE_SetMergeBoxes(seed % 3 == 0 ? 0 : 1);
        vary_communication(seed);
        const long long before = hypre_ep::counters.fused_passes;
        for (problem.max_iterations = 1; problem.max_iterations <= 4; ++problem.max_iterations) {
            CAPTURE(problem.max_iterations);
            check_same_answer(by_stock(problem), by_patched(problem));
        }
        fused += hypre_ep::counters.fused_passes > before ? 1 : 0;
    }
    // The rest have odd periods all round, and so one level.
    CHECK(fused > problems * 5 / 6);
}

TEST_CASE("the fused cycle stops where stock does on endpoints with teams", "[seeds]") {
    for (unsigned seed = 500; seed < 500 + sample(80); ++seed) {
        Problem problem = random_pfmg_problem(seed);
        problem.max_iterations = 12;
        INFO(problem.describe());
        const Layout &layout = endpoint_layouts()[seed % endpoint_layouts().size()];
        check_same_answer(by_stock(problem), on_endpoints(layout, [&](MPI_Comm comm) {
                              HYPRE_SetTeamSize(1 + static_cast<int>(seed % 3));
                              vary_communication(seed);
                              return patched::solve(problem, comm);
                          }));
    }
}

TEST_CASE("coefficients that point out of the grid give stock's iterates on stock's boxes",
          "[seeds]") {
    HYPRE_SetMergeBoxes(0);
    for (unsigned seed = 700; seed < 700 + sample(100); ++seed) {
        Problem problem = random_pfmg_problem(seed);
        problem.outward = 1;
        vary_communication(seed);
        INFO(problem.describe());
        check_same_answer(by_stock(problem), by_patched(problem));
    }
}

TEST_CASE("coefficients that point out of the grid are fused unless interpolation uses them") {
    const int side = GENERATE(16, 17);
    Problem problem = cube_problem(side);
    problem.outward = 1;
    problem.symmetric = false;
    CHECK(mentions(report_of([&] { by_patched(problem); }), "PFMG: fused cycle") == (side == 17));
}

TEST_CASE("the fused cycle is right on a box that is cut into strips and slabs", "[slow]") {
    Problem problem;
    problem.bounds = {{-5, -3, 1}, {290, 66, 18}};
    problem.boxes = {problem.bounds};
    problem.owners = {0};
    problem.strength = {0.6, 1, 0.8};
    problem.relax_type = world_rank();
    problem.reach = world_rank() == 0 ? 3 : 1;
    problem.period = {world_rank() % 2 == 1 ? 296 : 0, world_rank() == 3 ? 70 : 0, 0};
    problem.npre = problem.npost = 1 + world_rank() % 2;
    problem.mark_cells();
    HYPRE_SetTeamSize(3);
    check_same_answer(stock::solve(problem, MPI_COMM_SELF), patched::solve(problem, MPI_COMM_SELF));
}

TEST_CASE("other applications' habits take the fused cycle and give stock's answers") {
    const Habit habit =
        GENERATE(Habit::amrex, Habit::ibamr, Habit::parflow, Habit::petsc, Habit::snac);
    CAPTURE(habit);
    Problem problem = cube_problem(18);
    problem.symmetric = habit == Habit::parflow;
    problem.reach = habit == Habit::ibamr ? 2 : 1;
    if (habit == Habit::petsc) {
        problem.boxes.clear();
        problem.owners = {0, 1, 2, 3};
        for (const int rank : problem.owners) {
            problem.boxes.push_back({{0, 0, 18 * rank / 4}, {17, 17, 18 * (rank + 1) / 4 - 1}});
        }
    }
    const long long before = hypre_ep::counters.fused_passes;
    check_same_answer(
        on_processes([&](MPI_Comm comm) { return stock::solve_like(habit, problem, comm); }),
        on_processes([&](MPI_Comm comm) { return patched::solve_like(habit, problem, comm); }));
    CHECK(hypre_ep::counters.fused_passes > before);
}

TEST_CASE("the report says which cycle is taken and why") {
    Problem problem = cube_problem(12);
    const auto report = [&] {
        return report_of([&] { check_same_answer(by_stock(problem), by_patched(problem)); });
    };
    const std::string fused = report();
    CHECK(mentions(fused, "PFMG: fused cycle"));
    CHECK(mentions(fused, "PCG: fused loop, with the PFMG cycle"));
    CHECK(mentions(fused, " messages, "));

    problem.max_levels = 1;
    CHECK(mentions(report(), "PFMG: stock cycle: the grid cannot be coarsened"));

    problem.max_levels = 0;
    HYPRE_SetFused(world_rank() == 2 ? 0 : 1);
    CHECK(mentions(report(), "PFMG: stock cycle: another rank"));
    HYPRE_SetFused(0);
    CHECK(mentions(report(), "PCG: stock loop: HYPRE_EP_FUSED is 0"));
}

TEST_CASE("the fused cycle communicates where the matrix does") {
    const Problem problem = cube_problem(12);
    const patched::System system(problem, MPI_COMM_WORLD);
    const auto end_on = [&](MPI_Comm comm) {
        HYPRE_StructSolver pfmg = nullptr;
        HYPRE_StructPFMGCreate(comm, &pfmg);
        HYPRE_StructPFMGSetZeroGuess(pfmg);
        HYPRE_StructPFMGSetLogging(pfmg, 1);
        HYPRE_StructPFMGSetup(pfmg, system.a, system.b, system.x);
        HYPRE_StructPFMGSolve(pfmg, system.a, system.b, system.x);
        std::pair<HYPRE_Int, HYPRE_Real> end{};
        HYPRE_StructPFMGGetNumIterations(pfmg, &end.first);
        HYPRE_StructPFMGGetFinalRelativeResidualNorm(pfmg, &end.second);
        HYPRE_StructPFMGDestroy(pfmg);
        return end;
    };
    CHECK(end_on(MPI_COMM_SELF) == end_on(MPI_COMM_WORLD));
}

TEST_CASE("the fused cycle is right on rows that it computes in parts") {
    Problem problem;
    problem.bounds = {{-3, 0, 0}, {4596, 2, 1}};
    problem.boxes = {problem.bounds};
    problem.owners = {0};
    problem.strength = {1, 0.1, 0.05};
    problem.relax_type = 1 + world_rank() % 2;
    problem.period = {world_rank() < 2 ? 4600 : 0, 0, 0};
    problem.mark_cells();
    check_same_answer(stock::solve(problem, MPI_COMM_SELF), patched::solve(problem, MPI_COMM_SELF));
}

TEST_CASE("a Solve with another stencil than Setup's takes the stock cycle") {
    Problem problem = cube_problem(12);
    problem.symmetric = false;
    Problem reordered = problem;
    reordered.symmetric = true;
    const patched::System first(problem, MPI_COMM_WORLD);
    const patched::System second(reordered, MPI_COMM_WORLD);
    HYPRE_StructSolver pfmg = nullptr;
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);
    HYPRE_StructPFMGSetup(pfmg, first.a, first.b, first.x);
    CHECK(mentions(report_of([&] { HYPRE_StructPFMGSolve(pfmg, second.a, second.b, second.x); }),
                   "another stencil"));
    HYPRE_StructPFMGDestroy(pfmg);
    const Outcome solved = on_processes([&](MPI_Comm) {
        return Outcome{0, 0, 0, second.values_of(second.x)};
    });
    CHECK(problem.true_residual(solved.values) < 1e-6);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include "ep/runtime/counters.hpp"

namespace {

Problem with_constants(Problem problem, ConstantEntries constant) {
    problem.constant = constant;
    problem.uniform = problem.self_coupled = true;
    problem.outward = 1;
    // Stock needs a box on every rank, since each chooses the axes from its own constants.
    problem.owners.resize(problem.boxes.size());
    for (size_t box = 0; box < problem.boxes.size(); ++box) {
        problem.owners[box] = static_cast<int>(box * test_ranks / problem.boxes.size());
    }
    return problem;
}

} // namespace

TEST_CASE("constant coefficients take the fused cycle and give stock's iterates", "[seeds]") {
    unsigned problems = 0;
    unsigned fused = 0;
    for (unsigned seed = 0; seed < sample(300); ++seed) {
        Problem problem =
            with_constants(random_pfmg_problem(seed),
                           seed % 2 == 0 ? ConstantEntries::all : ConstantEntries::couplings);
        if (problem.boxes.size() < test_ranks) {
            continue;
        }
        ++problems;
        problem.reach = 1;
        problem.solver =
            problem.solver == Method::gmres && seed % 3 == 0 ? Method::bicgstab : problem.solver;
        problem.rewrite = seed % 5 == 0 ? Rewrite::between_solves : Rewrite::never;
        problem.reassemble = true;
        problem.max_iterations = 3;
        INFO(problem.describe());
        HYPRE_SetMergeBoxes(seed % 3 == 0 ? 0 : 1);
        HYPRE_SetGatherCells(seed % 4 < 2 ? 0 : 128);
        const long long before = hypre_ep::counters.fused_passes;
        const Outcome expected = by_stock(problem);
        const Outcome actual = by_patched(problem);
        if (problem.rewrite != Rewrite::never && lacks_residual(expected)) {
            CHECK(actual.residual > 0); // Problem::true_residual does not know the new matrix
        } else {
            check_same_answer(expected, actual);
        }
        fused += hypre_ep::counters.fused_passes > before ? 1 : 0;
    }
    CHECK(fused > problems * 5 / 6);
}

TEST_CASE("constant coefficients are solved to the tolerance, and stay in double precision",
          "[slow]") {
    Problem problem = with_constants(cube_problem(40),
                                     GENERATE(ConstantEntries::all, ConstantEntries::couplings));
    problem.relax_type = GENERATE(1, 2);
    problem.max_iterations = 60;
    HYPRE_SetPrecision("single");
    Outcome actual;
    const std::string report = report_of([&] { actual = by_patched(problem); });
    CHECK(mentions(report, "PCG: fused loop, with the PFMG cycle"));
    CHECK(mentions(report, "not in single precision: constant"));
    check_same_answer(by_stock(problem), actual);
    CHECK(problem.true_residual(actual.values) < problem.tolerance);
}

TEST_CASE("constant coefficients are solved when some ranks have no box") {
    Problem problem;
    problem.ndim = 2;
    problem.bounds = {{0, 0, 0}, {12, 12, 0}};
    problem.boxes = {{{0, 0, 0}, {6, 12, 0}}, {{7, 0, 0}, {12, 12, 0}}};
    problem.strength = {GENERATE(0.3, 3.0), 1, 1};
    problem.mark_cells();
    problem = with_constants(problem, GENERATE(ConstantEntries::all, ConstantEntries::couplings));
    problem.owners = GENERATE(std::vector<int>{0, 1}, std::vector<int>{1, 3});
    problem.idle_ranks_skip = GENERATE(true, false);
    problem.max_iterations = 60;
    const bool is_compact = GENERATE(false, true);
    HYPRE_SetCycle(is_compact ? "compact" : "stock");
    const Outcome actual = by_patched(problem);
    if (!is_compact) {
        check_same_answer(stock::solve(problem, MPI_COMM_SELF), actual);
    }
    CHECK(problem.true_residual(actual.values) < problem.tolerance);
}

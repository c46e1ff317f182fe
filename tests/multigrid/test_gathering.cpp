// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include "ep/runtime/counters.hpp"

TEST_CASE("gathering in many stages gives stock's iterates", "[seeds]") {
    for (unsigned seed = 900; seed < 900 + sample(40); ++seed) {
        Problem problem = random_pfmg_problem(seed);
        problem.max_iterations = 3;
        INFO(problem.describe());
        Random random(seed);
        for (size_t box = 0; box < problem.owners.size(); ++box) {
            problem.owners[box] = seed % 2 == 0
                                      ? random.between(0, 10)
                                      : static_cast<int>(11 * box / problem.owners.size());
        }
        const int cells = random.pick({2, 30, 300});
        const Outcome actual = on_endpoints({6, 5}, [&](MPI_Comm comm) {
            HYPRE_SetGatherCells(cells);
            HYPRE_SetGatherRanks(2 + static_cast<int>(seed % 3));
            return patched::solve(problem, comm);
        });
        check_same_answer(by_stock(problem), with_residual_checked(problem, actual));
    }
}

TEST_CASE("the report names each stage, and ranks that disagree take the least") {
    const Problem problem = cube_problem(16);
    const Outcome expected = by_stock(problem);
    long long messages = 0;
    const auto report = [&] {
        messages = -hypre_ep::counters.messages;
        std::string text = report_of([&] { check_same_answer(expected, by_patched(problem)); });
        messages += hypre_ep::counters.messages;
        return text;
    };
    CHECK(mentions(report(), "from level 3, gathered onto 1 of 4 ranks"));
    const long long gathered = messages;

    HYPRE_SetGatherCells(100);
    HYPRE_SetGatherRanks(world_rank() == 3 ? 2 : 64);
    const std::string staged = report();
    CHECK(mentions(staged, "from level 4, gathered onto 2 of 4 ranks"));
    CHECK(mentions(staged, "from level 5, gathered onto 1 of 4 ranks"));

    HYPRE_SetGatherCells(world_rank() == 1 ? 0 : 100);
    CHECK(!mentions(report(), "gathered"));
    CHECK(messages > gathered);
}

TEST_CASE("cores are computed during messages between processes, and only then", "[slow]") {
    Problem problem;
    problem.bounds = {{0, 0, 0}, {23, 23, 159}};
    problem.strength = {1, 0.8, 0.6};
    problem.owners = {0, 1, 2, 3};
    for (const int rank : problem.owners) {
        problem.boxes.push_back({{0, 0, 40 * rank}, {23, 23, 40 * rank + 39}});
    }
    problem.mark_cells();
    const Outcome expected = by_stock(problem);
    const auto overlaps_with = [&](const char *mode, const Layout &layout) {
        return !holds_on_endpoints(layout, [&](MPI_Comm comm, int, int) {
            HYPRE_SetOverlap(mode);
            const long long before = hypre_ep::counters.overlaps;
            patched::solve(problem, comm);
            return hypre_ep::counters.overlaps == before;
        });
    };
    const long long before = hypre_ep::counters.overlaps;
    check_same_answer(expected, by_patched(problem));
    // A product and two passes of the finest level, in each iteration.
    CHECK(hypre_ep::counters.overlaps - before >= 3L * expected.iterations);
    problem.max_iterations = 1;
    CHECK(overlaps_with("auto", {2, 2}));
    CHECK(!overlaps_with("never", {2, 2}));
    CHECK(!overlaps_with("always", {4}));
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// On four ranks every box is near every other. Here each rank knows only some.
#include "tests/compact/problems.hpp"

namespace {

const Layout many_endpoints{7, 6, 7, 7};
constexpr int ranks = 27;

Problem long_problem(unsigned seed) {
    Random random(seed);
    Problem problem =
        pressure_problem(seed % 2 == 0 ? Index{random.between(150, 200), random.between(40, 70), 1}
                                       : Index{random.between(6, 12), random.between(9, 16),
                                               random.between(90, 130)});
    problem.shift = 1e-3;
    for (int axis = 0; axis < 3; ++axis) {
        problem.period[axis] =
            random.one_in(3) && problem.bounds.size(axis) > 1 ? problem.bounds.size(axis) : 0;
    }
    std::vector<Box> boxes;
    cut(random, problem.bounds, random.between(4, 7), problem.ndim, boxes);
    const bool has_holes = random.one_in(3);
    const bool is_scattered = random.one_in(3);
    problem.boxes.clear();
    problem.owners.clear();
    for (size_t box = 0; box < boxes.size(); ++box) {
        if (box == 0 || !has_holes || !random.one_in(3)) {
            problem.boxes.push_back(boxes[box]);
            problem.owners.push_back(is_scattered ? random.between(0, ranks - 1)
                                                  : static_cast<int>(box * ranks / boxes.size()));
        }
    }
    problem.mark_cells();
    problem.tolerance = 0;
    problem.max_iterations = 2;
    return problem;
}

void check_as_on_one_rank(Problem problem, double tolerance, const char *path) {
    INFO(problem.describe());
    Outcome actual;
    const std::string report = report_of([&] {
        actual = on_endpoints(many_endpoints,
                              [&](MPI_Comm comm) { return patched::solve(problem, comm); });
    });
    CHECK(mentions(report, path));
    problem.owners.assign(problem.owners.size(), 0);
    CHECK(difference(by_patched(problem), actual) < tolerance);
    Switches().apply();
}

unsigned seeds() {
    return getenv("ALL_SEEDS") != nullptr ? 120 : 8;
}

} // namespace

TEST_CASE("compact: many ranks that know only their neighbours give one rank's iterates",
          "[seeds][slow]") {
    const unsigned seed = GENERATE(range(0U, seeds()));
    Problem problem = long_problem(seed);
    Random random(~seed);
    problem.jumps = random.pick({Jumps::none, Jumps::blocks, Jumps::drops});
    problem.jump = 100;
    problem.strength[random.between(0, 2)] = random.pick({1, 1, 20});
    if (random.one_in(3)) {
        problem.symmetric = false;
        problem.row_scale = RowScale::volume;
        problem.solver = Method::gmres;
    }
    HYPRE_SetCycle("compact");
    HYPRE_SetGatherCells(random.pick({0, 0, 4, 128}));
    check_as_on_one_rank(problem, 1e-3, ": compact cycle on");
}

TEST_CASE("PFMG's coarse grids find their neighbours among many ranks", "[seeds][slow]") {
    const unsigned seed = GENERATE(range(0U, seeds()));
    Problem problem = long_problem(seed);
    Random random(~seed);
    problem.symmetric = random.one_in(2);
    HYPRE_SetFused(random.one_in(3) ? 0 : 1);
    HYPRE_SetGatherCells(random.pick({0, 4, 128}));
    HYPRE_SetGatherRanks(random.pick({2, 8}));
    check_as_on_one_rank(problem, 1e-9, "PFMG: ");
}

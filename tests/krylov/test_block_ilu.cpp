// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

namespace {

// Cell by cell from the definition: (D + L) D^-1 (D + U) x = b, inside each tile of each box.
std::vector<double> by_definition(const Problem &problem) {
    std::vector<double> pivot(problem.bounds.cells());
    std::vector<double> x(pivot.size());
    const auto tile_of = [&](Index cell) {
        for (int axis = 0; axis < 3; ++axis) {
            cell[axis] = static_cast<int>(std::floor(1.0 * cell[axis] / problem.tile[axis]));
        }
        return cell;
    };
    for (const Box &box : problem.boxes) {
        std::vector<Index> cells;
        box.for_each([&](const Index &cell) { cells.push_back(cell); });
        const auto sum = [&](const Index &cell, int side, const auto &term) {
            double total = 0;
            problem.for_each_entry(cell, [&](const Index &, const Index &offset, double value) {
                const Index other{cell[0] + offset[0], cell[1] + offset[1], cell[2] + offset[2]};
                if (box.contains(other) && tile_of(other) == tile_of(cell) &&
                    (box.offset(other) - box.offset(cell)) * side > 0) {
                    total += term(value, problem.bounds.offset(other));
                }
            });
            return total;
        };
        const auto times_x = [&](double value, ptrdiff_t at) { return value * x[at]; };
        for (const Index &cell : cells) {
            const ptrdiff_t here = problem.bounds.offset(cell);
            pivot[here] =
                problem.coefficient(cell, {}) - sum(cell, -1, [&](double value, ptrdiff_t at) {
                    return value * value / pivot[at];
                });
            x[here] = (problem.rhs(cell) - sum(cell, -1, times_x)) / pivot[here];
        }
        std::for_each(cells.rbegin(), cells.rend(), [&](const Index &cell) {
            const ptrdiff_t here = problem.bounds.offset(cell);
            x[here] -= sum(cell, 1, times_x) / pivot[here];
        });
    }
    return x;
}

} // namespace

TEST_CASE("block ILU is its definition on any stencil, boxes and tiles", "[seeds]") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    HYPRE_SetMergeBoxes(0);
    for (unsigned seed = 0; seed < sample(60); ++seed) {
        Random random(~seed);
        Problem problem = random_grid(seed, 1 + static_cast<int>(seed % 3), 20);
        problem.reach = random.between(1, problem.ndim);
        problem.tile = {random.between(1, 30), random.between(1, 9), random.between(1, 9)};
        problem.zero_guess = false;
        problem.solver = Method::ilu;
        INFO(problem.describe());
        CHECK(difference({0, 0, 0, by_definition(problem)}, by_patched(problem)) < 1e-12);
    }
}

TEST_CASE("block ILU halves PCG's iterations, also on a singular system") {
    Problem problem = cube_problem(24);
    problem.shift = GENERATE(0.0, 0.001);
    problem.max_iterations = 1000;
    problem.preconditioner = Method::diagonal;
    const int plain = by_stock(problem).iterations;
    problem.preconditioner = Method::ilu;
    const Outcome outcome = by_patched(problem);
    CHECK(outcome.error == 0);
    CHECK(outcome.iterations < 0.6 * plain);
}

TEST_CASE("block ILU refuses an empty tile") {
    Problem problem = cube_problem(8);
    problem.solver = Method::ilu;
    problem.tile = {4, 0, 4};
    CHECK(
        mentions(report_of([&] { CHECK(by_patched(problem).error != 0); }), "sizes of at least 1"));
}

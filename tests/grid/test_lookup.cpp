// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finding the boxes that a write or a read touches.
#include "tests/support/comparison.hpp"

namespace {
thread_local long searches = 0;
thread_local long intersections = 0;
} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
decltype(hypre_qsort3i) stock_hypre_qsort3i;
decltype(hypre_StructVectorSetValues) __real_hypre_StructVectorSetValues;
decltype(hypre_StructMatrixSetValues) __real_hypre_StructMatrixSetValues;
decltype(hypre_IntersectBoxes) __real_hypre_IntersectBoxes;

int __wrap_hypre_StructVectorSetValues(hypre_StructVector *vector, int *cell, double *value,
                                       int action, int box, int outside) {
    return ++searches,
           __real_hypre_StructVectorSetValues(vector, cell, value, action, box, outside);
}
int __wrap_hypre_StructMatrixSetValues(hypre_StructMatrix *a, int *cell, int count, int *entries,
                                       double *values, int action, int box, int outside) {
    return ++searches, __real_hypre_StructMatrixSetValues(a, cell, count, entries, values, action,
                                                          box, outside);
}
int __wrap_hypre_IntersectBoxes(hypre_Box *one, hypre_Box *other, hypre_Box *common) {
    return ++intersections, __real_hypre_IntersectBoxes(one, other, common);
}
}
// NOLINTEND(bugprone-reserved-identifier)

TEST_CASE("calls on one cell give stock's values, and search only where boxes overlap") {
    for (unsigned seed = 0; seed < 90; ++seed) {
        Problem problem = random_grid(seed, 1 + static_cast<int>(seed % 3), 7);
        const bool overlaps = seed % 5 == 0;
        for (int copy = 0; overlaps && copy < 4; ++copy) {
            problem.boxes.push_back(problem.boxes[0]);
            problem.owners.push_back(0);
        }
        INFO(problem.describe());
        searches = 0;
        CHECK((patched::move_cells(problem, MPI_COMM_SELF) ==
               stock::move_cells(problem, MPI_COMM_SELF)));
        CHECK((searches > 0) == overlaps);
    }
}

TEST_CASE("the work of writing and reading grows with the number of boxes, not its square") {
    const auto work_on = [](int side) {
        Problem problem;
        problem.bounds = {{0, 0, 0}, {side - 1, side - 1, side - 1}};
        Random random(1);
        problem.bounds.for_each([&](const Index &cell) {
            if (!random.one_in(7)) {
                problem.boxes.push_back({cell, cell});
                problem.owners.push_back(0);
            }
        });
        problem.mark_cells();
        const patched::System system(problem, MPI_COMM_SELF);
        intersections = 0;
        system.write_matrix(1);
        system.values_of(system.x);
        return intersections;
    };
    const long few = work_on(6);
    CHECK(few > 0);
    CHECK(work_on(12) < 12 * few);
}

TEST_CASE("the sort of a halo's pieces leaves equal keys in stock's order") {
    for (unsigned seed = 0; seed < 200; ++seed) {
        Random random(seed);
        const int count = random.between(1, 300);
        const int largest = random.pick({0, 1, 5, 1000});
        std::array<std::vector<int>, 3> ours;
        for (int i = 0; i < count; ++i) {
            ours[0].push_back(random.one_in(4) ? random.between(0, largest) : 0);
            ours[1].push_back(i);
            ours[2].push_back(-i);
        }
        std::array<std::vector<int>, 3> stocks = ours;
        hypre_qsort3i(ours[0].data(), ours[1].data(), ours[2].data(), 0, count - 1);
        stock_hypre_qsort3i(stocks[0].data(), stocks[1].data(), stocks[2].data(), 0, count - 1);
        CHECK((ours == stocks));
    }
}

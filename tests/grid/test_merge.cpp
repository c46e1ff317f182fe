// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/catch.hpp"
#include "tests/support/problem.hpp"

#include "ep/grid/box_tree.hpp"
#include "ep/grid/merge.hpp"

namespace {

hypre_ep::Region region_of(const Box &box) {
    return {{box.lower[0], box.lower[1], box.lower[2]}, {box.upper[0], box.upper[1], box.upper[2]}};
}

hypre_ep::BoxTree tree_of(const std::vector<Box> &boxes) {
    return {boxes.size(), [&](size_t number) { return region_of(boxes[number]); }};
}

std::vector<Box> merged(const std::vector<Box> &given, int ndim) {
    hypre_ep::Array<hypre_ep::Region> boxes;
    for (const Box &box : given) {
        boxes.push_back(region_of(box));
    }
    hypre_ep::merge_boxes(boxes, ndim);
    std::vector<Box> result;
    for (const hypre_ep::Region &box : boxes) {
        result.push_back({{box.lo[0], box.lo[1], box.lo[2]}, {box.hi[0], box.hi[1], box.hi[2]}});
    }
    return result;
}

long long cells_of(const std::vector<Box> &boxes) {
    long long cells = 0;
    for (const Box &box : boxes) {
        cells += box.cells();
    }
    return cells;
}

} // namespace

TEST_CASE("each box lies whole in exactly one merged box, and no cell is added") {
    for (unsigned seed = 0; seed < 500; ++seed) {
        const Problem grid = random_grid(seed, 1 + static_cast<int>(seed % 3), 30);
        const std::vector<Box> result = merged(grid.boxes, grid.ndim);
        CAPTURE(seed);
        CHECK(cells_of(result) == cells_of(grid.boxes));
        for (const Box &box : grid.boxes) {
            CHECK(std::count_if(result.begin(), result.end(), [&](const Box &big) {
                      return big.intersection(box).cells() == box.cells();
                  }) == 1);
        }
        if (cells_of(grid.boxes) == grid.bounds.cells()) {
            CHECK(result.size() == 1);
        }
    }
}

TEST_CASE("any run of patches in order becomes at most five boxes") {
    const std::vector<Box> patches = cube_problem(23).boxes;
    for (auto first = patches.begin(); first != patches.end(); ++first) {
        for (auto last = first + 1; last != patches.end(); ++last) {
            CHECK(merged({first, last}, 3).size() <= 5);
        }
    }
}

TEST_CASE("a pinwheel becomes one box") {
    const std::vector<Box> pinwheel{
        {{0, 0}, {1, 0}}, {{2, 0}, {2, 1}}, {{1, 2}, {2, 2}}, {{0, 1}, {0, 2}}, {{1, 1}, {1, 1}}};
    CHECK(merged(pinwheel, 2).size() == 1);
}

TEST_CASE("overlap is found even where a hole makes up for it") {
    CHECK(tree_of({{{0}, {3}}, {{3}, {5}}, {{7}, {8}}}).any_overlap());
    CHECK(tree_of({{{0, 0}, {1, 1}}, {{0, 0}, {1, 1}}}).any_overlap());
}

TEST_CASE("the tree finds the boxes that a search of all finds") {
    for (unsigned seed = 0; seed < 200; ++seed) {
        const std::vector<Box> boxes = random_grid(seed, 3, 30).boxes;
        const hypre_ep::BoxTree tree = tree_of(boxes);
        CHECK(!tree.any_overlap());
        for (const Box &region : random_grid(seed + 1, 3, 30).boxes) {
            std::vector<int> expected;
            for (int number = 0; number < static_cast<int>(boxes.size()); ++number) {
                if (boxes[number].intersection(region).cells() > 0) {
                    expected.push_back(number);
                }
            }
            hypre_ep::Array<hypre_ep::Int> found;
            tree.find_all(region_of(region), found);
            CHECK(std::vector<int>(found.begin(), found.end()) == expected);
        }
    }
}

TEST_CASE("a staircase of many boxes with distinct edges needs no table of them") {
    std::vector<Box> stairs(20000);
    for (int i = 0; i < 20000; ++i) {
        stairs[i] = {{i, 2 * i, 3 * i}, {i + 1, 2 * i + 1, 3 * i + 2}};
    }
    CHECK(merged(stairs, 3).size() == stairs.size());
}

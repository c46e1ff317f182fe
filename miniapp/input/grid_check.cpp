// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/grid_check.hpp"

#include "miniapp/geometry/box_tree.hpp"
#include "miniapp/input/text.hpp"

namespace miniapp {

void check_grid(const Grid &grid) {
    const Box all = grid.bounds();
    for (int axis = 0; axis < 3; ++axis) {
        const std::string along = std::string(" along ") + "xyz"[axis];
        if (all.size(axis) > max_cells_per_axis) {
            throw InputError("the grid spans more than " + std::to_string(max_cells_per_axis) +
                             " cells" + along);
        }
        for (const Block &block : grid.blocks) {
            if (block.patches[axis] > block.box.size(axis)) {
                throw InputError(std::to_string(block.patches[axis]) + " patches" + along +
                                 " are more than its " + std::to_string(block.box.size(axis)) +
                                 " cells");
            }
        }
    }
    const BoxTree tree(grid.boxes());
    for (size_t a = 0; a < grid.blocks.size(); ++a) {
        tree.for_each_intersecting(grid.blocks[a].box, [&](size_t b, const Box & /*other*/) {
            if (b > a) {
                throw InputError("boxes " + std::to_string(a + 1) + " and " +
                                 std::to_string(b + 1) + " overlap");
            }
        });
    }
}

} // namespace miniapp

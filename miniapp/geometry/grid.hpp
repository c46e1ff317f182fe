// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level of a Uintah grid: blocks of cells, each cut into patches.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <vector>

namespace miniapp {

// Keeps every count of cells or patches within 64 bits.
constexpr int max_cells_per_axis = 1 << 20;

// Leaves room for hypre's own sums of indices.
constexpr int max_cell_index = 1 << 28;

// Stock hypre's set-up grows faster than their number.
constexpr int max_patches_per_rank = 100'000;

// A <Box> of the input. A patch's place counts patches along each axis, from 0.
struct Block {
    Box box;
    Index patches{1, 1, 1};
    double patches_per_rank = 0; // if above 0, `patches` follows from the job's size
    int uncut_axis = -1;

    Box places() const { return {{0, 0, 0}, {patches[0] - 1, patches[1] - 1, patches[2] - 1}}; }
    Box cells_of(const Box &places) const;

    // The place of the patches that hold `cell`, which must be inside the block.
    int place_of(int axis, int cell) const;
    Box places_of(const Box &cells) const;

    // Into `count` patches with the least surface, or the most below that which the cells allow.
    void cut_into(long long count);
};

struct Grid {
    std::vector<Block> blocks;
    Point origin{}; // the lower corner of cell 0
    Point spacing{1, 1, 1};
    std::array<bool, 3> periodic{};
    int ghost_layers = 1; // as far as the stencil reaches

    std::vector<Box> boxes() const;
    Box bounds() const;
    long long cells() const;
    long long patch_count() const;
};

} // namespace miniapp

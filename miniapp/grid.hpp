// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level of a Uintah grid: blocks of cells, each cut into patches.
#pragma once

#include "miniapp/box.hpp"

#include <vector>

namespace miniapp {

// Keeps every count of cells or patches within 64 bits.
constexpr int max_cells_per_axis = 1 << 20;

// A <Box> of the input.
struct Block {
    Box box;
    Index patches{1, 1, 1};

    long long patch_count() const {
        return static_cast<long long>(patches[0]) * patches[1] * patches[2];
    }
};

struct Grid {
    std::vector<Block> blocks;
    std::array<double, 3> spacing{1, 1, 1};
    std::array<bool, 3> periodic{};

    // Throws an InputError if the blocks overlap, are too large, or have an empty patch.
    void check() const;

    Box bounds() const;
    long long cells() const;

    // Patches are numbered block by block, with x fastest.
    long long patch_count() const;
    Box patch(long long number) const;
    std::vector<long long> patches_in(const Box &region) const;

    // The block that holds `cell`, or -1.
    int block_of(const Index &cell) const;
};

} // namespace miniapp

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Deals patches out to processes, and a process's to its endpoints. The counts differ by at most
// one. Except for a checkerboard, the work grows with the number of ranks, not of patches.
#pragma once

#include "miniapp/input.hpp"
#include "miniapp/patch.hpp"

namespace miniapp {

// Patches of one block that make a box.
struct Chunk {
    int block;
    Box places;
};

using Share = std::vector<Chunk>;

std::vector<Share> process_shares(const Input &input, int processes);
std::vector<Share> endpoint_shares(const Input &input, const Share &of_process);

long long patch_count(const Share &share);
Box cells_of(const Grid &grid, const Chunk &chunk);
std::vector<Patch> patches_of(const Grid &grid, const Share &share);

} // namespace miniapp

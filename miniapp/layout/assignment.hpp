// SPDX-License-Identifier: Apache-2.0 OR MIT
// Deals patches out to processes, and a process's to its endpoints. The counts differ by at most
// one. Except for a checkerboard, the work grows with the number of ranks, not of patches.
#pragma once

#include "miniapp/geometry/patch.hpp"
#include "miniapp/input/input.hpp"

namespace miniapp {

// Patches of one block that make a box.
struct PatchRange {
    int block;
    Box places;
};

using PatchSet = std::vector<PatchRange>;

std::vector<PatchSet> process_shares(const Input &input, int processes);
std::vector<PatchSet> endpoint_shares(const Input &input, const PatchSet &of_process);

long long patch_count(const PatchSet &share);
Box cells_of(const Grid &grid, const PatchRange &range);
std::vector<Patch> patches_of(const Grid &grid, const PatchSet &share);

} // namespace miniapp

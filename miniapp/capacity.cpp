// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/capacity.hpp"

#include "miniapp/model.hpp"
#include "miniapp/text.hpp"

#include <unistd.h>

namespace miniapp {
namespace {

// PFMG keeps about 40 values a cell in one array, with a 32-bit index.
constexpr long long max_cells_per_rank = 50'000'000;

// The matrix, two vectors and the mini-app's own copies: the least that any solver needs.
constexpr long long min_bytes_per_cell = 80;

} // namespace

void check_capacity(const Input &input, const Library &library, int processes) {
    const Grid &grid = input.grid;
    if (!library.patched && input.parameters.uses("sparsemsg") &&
        (processes > 1 || grid.patch_count() > 1)) {
        throw InputError("stock hypre's sparsemsg crashes on more than one patch or process");
    }
    if (grid.cells() == static_cast<long long>(grid.blocks.size()) && Model(input).singular()) {
        throw InputError(
            "with one cell in each box and no open boundary there is nothing to solve");
    }
    const long long ranks = static_cast<long long>(processes) * input.endpoints;
    const long long per_rank = grid.cells() / std::min(ranks, grid.patch_count());
    if (per_rank > max_cells_per_rank) {
        throw InputError("a rank would own " + std::to_string(per_rank) +
                         " cells, but hypre's 32-bit indices allow about " +
                         std::to_string(max_cells_per_rank) + "; use more patches and more ranks");
    }
    const long long memory =
        static_cast<long long>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    const long long needed = grid.cells() / processes * min_bytes_per_cell;
    if (memory > 0 && needed > memory) {
        throw InputError("a process would need at least " + std::to_string(needed >> 20) +
                         " MB, but this node has " + std::to_string(memory >> 20) + " MB");
    }
}

} // namespace miniapp

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/capacity.hpp"

#include "miniapp/input/text.hpp"
#include "miniapp/layout/assignment.hpp"
#include "miniapp/problem/weights.hpp"

#include <unistd.h>

namespace miniapp {
namespace {

// PFMG keeps about 40 values a cell in one array, with a 32-bit index.
constexpr long long max_cells_per_rank = 50'000'000;

// The matrix, the vectors and the mini-app's own copies; then the least that a hierarchy adds.
constexpr long long min_bytes_per_cell = 80;
constexpr long long min_multigrid_bytes_per_cell = 70;

void check_solver(const World &world, const Input &input, const Library &library) {
    const Grid &grid = input.grid;
    if (!library.patched && input.parameters.uses("sparsemsg") &&
        (world.size > 1 || grid.patch_count() > 1)) {
        throw InputError("stock hypre's sparsemsg crashes on more than one patch or process");
    }
    if (!input.is_printed() && grid.cells() == static_cast<long long>(grid.blocks.size()) &&
        weights_of(input).is_closed()) {
        throw InputError(
            "with one cell in each box and no open boundary there is nothing to solve");
    }
    const std::vector<Index> stencil = input.stencil();
    const bool has_diagonals = std::any_of(stencil.begin(), stencil.end(), [](const Index &offset) {
        return std::count(offset.begin(), offset.end(), 0) < 2;
    });
    if (has_diagonals && input.parameters.uses("pfmg") && input.parameters.relax_type >= 2) {
        throw InputError("a red-black relax_type needs a 5- or 7-point stencil; use 0 or 1");
    }
}

// Returns the rank's cells, ghosts included.
long long check_rank(const Grid &grid, const PatchSet &share) {
    long long cells = 0;
    for (const PatchRange &range : share) {
        cells += cells_of(grid, range).grown(grid.ghost_layers).cells();
    }
    if (cells > max_cells_per_rank) {
        throw InputError("a rank would hold " + std::to_string(cells) +
                         " cells, but hypre's 32-bit indices allow about " +
                         std::to_string(max_cells_per_rank) + "; use more patches and more ranks");
    }
    if (patch_count(share) > max_patches_per_rank) {
        throw InputError("a rank would own " + std::to_string(patch_count(share)) +
                         " patches, but the limit is " + std::to_string(max_patches_per_rank));
    }
    return cells;
}

void check_memory(const Input &input, long long cells_on_node) {
    const bool multigrid = !input.device && input.parameters.uses_multigrid();
    const long long needed =
        cells_on_node * (min_bytes_per_cell + (multigrid ? min_multigrid_bytes_per_cell : 0));
    const long long memory =
        static_cast<long long>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    if (memory > 0 && needed > memory) {
        throw InputError("a node would need at least " + std::to_string(needed >> 20) +
                         " MB of memory, but has " + std::to_string(memory >> 20) + " MB");
    }
}

} // namespace

void check_capacity(const World &world, const Input &input, const Library &library) {
    long long cells = 0;
    world.check_on_all([&] {
        check_solver(world, input, library);
        const PatchSet own = process_shares(input, world.size)[world.rank];
        for (const PatchSet &share : endpoint_shares(input, own)) {
            cells += check_rank(input.grid, share);
        }
    });
    cells = world.sum_on_node(cells);
    world.check_on_all([&] { check_memory(input, cells); });
}

} // namespace miniapp

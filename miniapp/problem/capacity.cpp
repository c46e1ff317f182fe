// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/capacity.hpp"

#include "miniapp/input/text.hpp"
#include "miniapp/layout/assignment.hpp"
#include "miniapp/problem/weights.hpp"

#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace miniapp {
namespace {

// PFMG keeps about 40 values a cell in one array, with a 32-bit index.
constexpr long long max_cells_per_rank = 50'000'000;

// The matrix, the vectors and the mini-app's own copies; then the least that a hierarchy adds.
constexpr long long min_bytes_per_cell = 80;
constexpr long long min_multigrid_bytes_per_cell = 70;
// Stock takes this many times the least on small patches.
constexpr long long most_over_least = 4;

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

long long least_bytes(const Input &input, long long cells) {
    const bool multigrid = !input.device && input.parameters.uses_multigrid();
    return cells * (min_bytes_per_cell + (multigrid ? min_multigrid_bytes_per_cell : 0));
}

// What ulimit -v leaves of the address space, or 0 without a limit.
long long address_space_left() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return 0;
    }
    long long used_pages = 0;
    std::ifstream("/proc/self/statm") >> used_pages;
    return std::max(1LL,
                    static_cast<long long>(limit.rlim_cur) - used_pages * sysconf(_SC_PAGESIZE));
}

// hypre aborts without a word when memory runs out, so a close case gets a warning first.
void check_memory(const World &world, const std::string &who, long long least, long long memory) {
    const std::string figures = who + " needs at least " + std::to_string(least >> 20) +
                                " MB of memory, and has " + std::to_string(memory >> 20) +
                                " MB; use fewer cells, or more processes and nodes";
    world.check_on_all([&] {
        if (memory > 0 && least > memory) {
            throw InputError("out of memory: " + figures);
        }
    });
    const bool is_close = memory > 0 && most_over_least * least > memory;
    world.print_once("warning", is_close ? "the run may be out of memory: " + figures : "");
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
    const long long least = least_bytes(input, cells);
    check_memory(world, "under ulimit -v, process " + std::to_string(world.rank), least,
                 address_space_left());
    check_memory(world, "a node", world.sum_on_node(least),
                 static_cast<long long>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE));
}

} // namespace miniapp

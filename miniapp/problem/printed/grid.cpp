// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/printed/grid.hpp"

#include "miniapp/input/grid_check.hpp"
#include "miniapp/input/text.hpp"
#include "miniapp/problem/printed/stencil.hpp"

namespace miniapp {
namespace {

void fit_stencil(Input &input) {
    Grid &grid = input.grid;
    grid.ghost_layers = std::max(1, reach_of(input.printed_stencil));
    for (int axis = 0; axis < 3; ++axis) {
        if (grid.periodic[axis] && grid.bounds().size(axis) < grid.ghost_layers) {
            throw InputError(input.matrix.prefix +
                             ".*: the stencil reaches further than the period along " +
                             "xyz"[axis]);
        }
    }
    if (input.parameters.uses("ilu") && grid.ghost_layers > 1) {
        throw InputError("ilu takes no stencil that reaches past the nearest cells");
    }
    if (input.parameters.uses_multigrid()) {
        input.zero_entries =
            entries_missing_for_multigrid(input.printed_stencil, input.symmetric, input.dimensions);
    }
    if (!input.zero_entries.empty()) {
        input.notes.push_back(
            "multigrid needs a standard stencil, so the printed one is padded with zeros to " +
            std::to_string(input.stencil().size()) + " entries");
    }
}

} // namespace

Grid grid_of(const PrintedFiles &printed, const Index &periods) {
    Grid grid;
    for (const PrintedFiles::File &file : printed.files) {
        for (const Box &box : file.boxes) {
            if (!box.is_empty()) {
                grid.blocks.push_back({box});
            }
        }
    }
    in_context(printed.prefix + ".*", [&] {
        if (grid.blocks.empty()) {
            throw InputError("the grid has no cells");
        }
        check_grid(grid);
        for (int axis = 0; axis < 3; ++axis) {
            grid.periodic[axis] = periods[axis] != 0;
            if (grid.periodic[axis] && periods[axis] != grid.bounds().size(axis)) {
                throw InputError(std::string("the period along ") + "xyz"[axis] +
                                 " is not the grid's length; a file may be missing");
            }
        }
    });
    return grid;
}

void take_grid(Grid grid, Input &input) {
    for (Block &block : grid.blocks) {
        block.patches = input.grid.blocks.front().patches;
    }
    input.grid = std::move(grid);
    fit_stencil(input);
}

bool is_needed(const PrintedFiles::File &file, const BoxTree &patches) {
    bool needed = false;
    for (const Box &box : file.boxes) {
        patches.for_each_intersecting(box, [&](size_t, const Box &) { needed = true; });
    }
    return needed;
}

} // namespace miniapp

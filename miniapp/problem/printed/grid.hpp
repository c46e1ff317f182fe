// SPDX-License-Identifier: Apache-2.0 OR MIT
// The grid of a system that lies in files, printed or captured.
#pragma once

#include "miniapp/geometry/box_tree.hpp"
#include "miniapp/input/input.hpp"

namespace miniapp {

// Both throw an InputError.
Grid grid_of(const PrintedFiles &printed, const Index &periods);
// Cuts each block as the input's first block is, and fits ghosts and stencil to the solver.
void take_grid(Grid grid, Input &input);

bool is_needed(const PrintedFiles::File &file, const BoxTree &patches);

} // namespace miniapp

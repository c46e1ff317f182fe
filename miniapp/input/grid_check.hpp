// SPDX-License-Identifier: Apache-2.0 OR MIT
// Refuses a grid that hypre could not take.
#pragma once

#include "miniapp/geometry/grid.hpp"

namespace miniapp {

// Throws an InputError if the blocks overlap, are too large, or have an empty patch.
void check_grid(const Grid &grid);

} // namespace miniapp

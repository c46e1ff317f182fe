// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads which sides of the grid are open.
#pragma once

#include "miniapp/geometry/grid.hpp"
#include "miniapp/input/physics.hpp"
#include "miniapp/input/xml/xml_file.hpp"

namespace miniapp {

// `physics` must name its component. Throws an InputError.
void read_boundaries(Node grid, Physics &physics);

// Older Arches inputs give an opening as a region that covers the cells beyond a side.
void open_sides_in(const Solid &region, const Grid &grid, Physics &physics);

} // namespace miniapp

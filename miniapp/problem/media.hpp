// SPDX-License-Identifier: Apache-2.0 OR MIT
// The model problems whose coefficients do not change from step to step.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <string>

namespace miniapp {

// A cell's density, or a negative number if it is solid.
using Medium = double (*)(const Box &bounds, const Index &cell);

// Null for a problem with the same density everywhere, or a moving one.
Medium medium_of(const std::string &problem);
bool medium_has_solids(const std::string &problem);

// Most problems have cells of width 1.
bool has_cell_widths(const std::string &problem);
double cell_width(const std::string &problem, const Box &bounds, int axis, int cell);

} // namespace miniapp

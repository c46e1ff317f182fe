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

// The width along y of the cells in one plane of a channel's grid. Their mean is about 1.
double channel_width(const Box &bounds, int j);

} // namespace miniapp

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Regions of space, as in Uintah's geometry pieces.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <functional>
#include <vector>

namespace miniapp {

// Says whether a point lies inside.
using Solid = std::function<bool(const Point &)>;

Solid box_between(const Point &lower, const Point &upper);
Solid sphere(const Point &centre, double radius);

// With equal radii it is a cylinder.
Solid cone(const Point &bottom, const Point &top, double bottom_radius, double top_radius);

// From one corner, and the three that share an edge with it.
Solid parallelepiped(const Point &corner, const std::array<Point, 3> &neighbours);

Solid union_of(std::vector<Solid> solids);
Solid intersection_of(std::vector<Solid> solids);
Solid complement_of(Solid solid);

} // namespace miniapp

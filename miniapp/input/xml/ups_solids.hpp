// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads Arches' intrusions and Wasatch's embedded geometry.
#pragma once

#include "miniapp/input/physics.hpp"
#include "miniapp/input/xml/xml_file.hpp"

namespace miniapp {

// `component` is <ARCHES> or <Wasatch>. Throws an InputError.
void read_solids(Node component, Physics &physics);

// The union of the pieces in `objects`, which are <geom_object>s.
Solid read_region(const std::vector<Node> &objects, Physics &physics);

} // namespace miniapp

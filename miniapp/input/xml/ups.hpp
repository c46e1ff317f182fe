// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads a Uintah input file: the grid, the solver's settings, and what shapes the matrix.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/input/xml/xml_file.hpp"

namespace miniapp {

// An empty `variable` takes the last solver block. Without physics, the problem is the plume.
// Throws an InputError.
Input read_ups(Node root, int level, const std::string &variable, bool with_physics);

} // namespace miniapp

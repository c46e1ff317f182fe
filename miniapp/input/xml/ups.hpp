// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads the grid and the solver's settings from a Uintah input file, and ignores its physics.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/input/xml/xml_file.hpp"

namespace miniapp {

// An empty `variable` takes the last solver block. Throws an InputError.
Input read_ups(Node root, int level, const std::string &variable);

} // namespace miniapp

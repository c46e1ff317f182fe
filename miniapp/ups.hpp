// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads the grid and the solver's settings from a Uintah input file, and ignores its physics.
#pragma once

#include "miniapp/input.hpp"

namespace miniapp {

// Throws an InputError that names the file, the line and the tag.
Input read_ups(const std::string &path);

} // namespace miniapp

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads one <Level> of a Uintah input.
#pragma once

#include "miniapp/geometry/grid.hpp"
#include "miniapp/input/xml/xml_file.hpp"

namespace miniapp {

// Throws an InputError that names the file, the line and the tag.
Grid read_level(Node level);

} // namespace miniapp

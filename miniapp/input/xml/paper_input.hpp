// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads the input.xml of the mini-app that the endpoints paper used.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/input/xml/xml_file.hpp"

namespace miniapp {

// Throws an InputError.
Input read_paper_input(Node root);

} // namespace miniapp

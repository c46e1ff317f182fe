// SPDX-License-Identifier: Apache-2.0 OR MIT
// Takes the solver and its settings from a capture, as the defaults that options may override.
#pragma once

#include "miniapp/input/input.hpp"

namespace miniapp {

// `folder` is one solve's, or the one that HYPRE_EP_CAPTURE named.
Input read_capture(const std::string &folder);

void replace_what_stock_lacks(Input &input);

// For --converge-to.
void add_loop_around_cycle(Input &input);

} // namespace miniapp

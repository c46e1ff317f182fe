// SPDX-License-Identifier: Apache-2.0 OR MIT
// Takes the solver and its settings from a capture, as the defaults that options may override.
#pragma once

#include "miniapp/input/input.hpp"

namespace miniapp {

// `folder` is one solve's, or the one that HYPRE_EP_CAPTURE named.
Input read_capture(const std::string &folder);

} // namespace miniapp

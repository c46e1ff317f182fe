// SPDX-License-Identifier: Apache-2.0 OR MIT
// Says in one line which equation stands in for a .ups file's.
#pragma once

#include "miniapp/input/input.hpp"

namespace miniapp {

std::string model_summary(const Input &input);

} // namespace miniapp

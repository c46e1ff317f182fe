// SPDX-License-Identifier: Apache-2.0 OR MIT
// Refuses a run that cannot work, before anything large is allocated.
#pragma once

#include "miniapp/input.hpp"

namespace miniapp {

// Throws an InputError.
void check_capacity(const Input &input, const Library &library, int processes);

} // namespace miniapp

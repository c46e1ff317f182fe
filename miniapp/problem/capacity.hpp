// SPDX-License-Identifier: Apache-2.0 OR MIT
// Refuses a run that cannot work, before anything large is allocated.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/layout/world.hpp"

namespace miniapp {

// Collective; throws ReportedInputError.
void check_capacity(const World &world, const Input &input, const Library &library);

} // namespace miniapp

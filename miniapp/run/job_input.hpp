// SPDX-License-Identifier: Apache-2.0 OR MIT
// Completes an Input with what depends on the job: printed files, and patches that follow its size.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/layout/world.hpp"

namespace miniapp {

// Sets the planned processes and nodes too. Collective; throws ReportedInputError.
void fit_to_job(const World &world, Input &input);

} // namespace miniapp

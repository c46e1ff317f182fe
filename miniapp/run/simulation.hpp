// SPDX-License-Identifier: Apache-2.0 OR MIT
// The timesteps: what is rebuilt, rewritten and solved at each, by Uintah's rules.
#pragma once

#include "miniapp/layout/pinning.hpp"
#include "miniapp/layout/world.hpp"
#include "miniapp/run/result.hpp"

namespace miniapp {

// Collective over MPI_COMM_WORLD. It stops at the first wrong answer.
Result simulate(const World &world, const Input &input, const Pinning &pinning);

} // namespace miniapp

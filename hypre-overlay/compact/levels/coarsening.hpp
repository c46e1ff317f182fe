// SPDX-License-Identifier: Apache-2.0 OR MIT
// From one structured level to the next. Both calls are collective.
#pragma once

#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

// Completes a level that has its faces and excess, and chooses its axes.
Coarsening complete(Level &level);

// Gives `coarse` its faces and excess.
void sum_level(const Level &fine, Level &coarse);

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Cycles with no Krylov loop around them, which are one fixed linear operator.
#pragma once

#include "ep/compact/krylov/steps.hpp"

namespace hypre_ep::compact {

// Collective. x += M (b - A x), again and again. The first residual must be loaded, with the
// squared norm given. Unless the cycle `is_precise`, the first one finds out.
Outcome repeat_cycle(Steps &steps, const Goal &goal, double r_squared, bool &is_precise);

} // namespace hypre_ep::compact

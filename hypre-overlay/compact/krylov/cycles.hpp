// SPDX-License-Identifier: Apache-2.0 OR MIT
// Cycles with no Krylov loop around them, which are one fixed linear operator. Both calls are
// collective.
#pragma once

#include "ep/compact/krylov/steps.hpp"

namespace hypre_ep::compact {

// x += M (b - A x), again and again. The first residual must be loaded, with the squared norm
// given.
Outcome repeat_cycle(Steps &steps, const Goal &goal, double r_squared);

// Whether a few such cycles converge quickly on b. It changes neither b nor x. `contrast` is the
// strongest coupling over the weakest.
bool passes_trial(Steps &steps, double contrast);

} // namespace hypre_ep::compact

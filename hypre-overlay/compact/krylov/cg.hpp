// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/compact/krylov/steps.hpp"

namespace hypre_ep::compact {

// Collective.
Outcome conjugate_gradients(Steps &steps, const Goal &goal);

} // namespace hypre_ep::compact

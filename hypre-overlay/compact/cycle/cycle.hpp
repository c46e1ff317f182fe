// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {

// Collective. One cycle from zero, which sets the first level's x from its b. On floats it
// sums r_dot_z, for the Krylov loop.
template <class T>
void apply_cycle(const Hierarchy &hierarchy, Operators<T> &operators);

} // namespace hypre_ep::compact

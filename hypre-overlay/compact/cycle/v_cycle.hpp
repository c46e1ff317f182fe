// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {

// Collective. One V(3,3) cycle from zero, which sets the first level's x from its b.
void v_cycle(const Hierarchy &hierarchy, Backend &backend);

} // namespace hypre_ep::compact

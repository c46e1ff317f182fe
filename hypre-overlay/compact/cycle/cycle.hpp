// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {

// Collective. One cycle from zero, which sets the first level's x from its b.
void apply_cycle(const Hierarchy &hierarchy, Backend &backend);

} // namespace hypre_ep::compact

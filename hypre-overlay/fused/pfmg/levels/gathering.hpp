// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/fused/pfmg/levels/hierarchy.hpp"

namespace hypre_ep {

// Collective. Moves the small levels onto fewer ranks. The operators stay hypre's, so the iterates
// do not change.
void gather_coarse_levels(Hierarchy &hierarchy);

} // namespace hypre_ep

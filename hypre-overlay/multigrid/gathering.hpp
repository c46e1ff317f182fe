// SPDX-License-Identifier: Apache-2.0 OR MIT
// Moves the small levels of a hierarchy onto fewer ranks, in stages. The operators stay hypre's, so
// the iterates do not change.
#pragma once

#include "ep/multigrid/hierarchy.hpp"

namespace hypre_ep {

// Collective. At each stage, the first of every few consecutive ranks takes over their cells.
// Neither those few nor the cells grow with the job, and the stages grow with its logarithm.
void gather_coarse_levels(Hierarchy &hierarchy);

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/compact/levels/graph/level.hpp"
#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

// Collective. Builds all levels below `last`, whose splits must be marked. A level is gathered once
// its ranks have less than `least_nodes` each.
void coarsen_into_graphs(Level &last, double least_nodes, OwnedList<GraphLevel> &levels);

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The mini-app's own halo exchange, so that its check owes nothing to hypre's.
#pragma once

#include "miniapp/assignment.hpp"
#include "miniapp/grid.hpp"
#include "miniapp/patch.hpp"

namespace miniapp {

// Fills the cells beside each face of each patch's solution. Collective over MPI_COMM_WORLD.
void fetch_neighbours(const Grid &grid, const Assignment &assignment, std::vector<Patch> &patches);

} // namespace miniapp

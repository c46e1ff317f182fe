// SPDX-License-Identifier: Apache-2.0 OR MIT
// The levels of the compact cycle, and its V-cycle.
#pragma once

#include "ep/multigrid/compact/handover.hpp"

namespace hypre_ep::compact {

struct Hierarchy {
    // Collective. Builds all that lies below the first level's faces and excess, in the memory of
    // the last call where it can. Returns why the matrix does not suit the cycle, or null.
    const char *coarsen(MakeLevelSolver make_solver);

    // Collective. One V(3,3) cycle from zero on the first level, whose b must have its ghosts.
    // Returns this rank's share of <b, x>.
    double cycle();
    // The same on a device, as part of a recording. The share is added to a place there.
    void record_cycle(float *b_dot_x) const;

    OwnedList<Level> levels;
    Owned<Handover> handover; // of the last level
    double finest_cells = 0;  // on all ranks, without holes
    double least_cells = 0;   // for each rank, before a level is gathered

private:
    void visit(size_t number);

    Array<float> row_sums_;
};

} // namespace hypre_ep::compact

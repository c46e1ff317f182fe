// SPDX-License-Identifier: Apache-2.0 OR MIT
// The levels of the compact cycle.
#pragma once

#include "ep/compact/levels/handover.hpp"

namespace hypre_ep::compact {

struct Hierarchy {
    // Collective. Builds all that lies below the first level's faces and excess, in the memory of
    // the last call where it can. Returns why the matrix does not suit the cycle, or null.
    // Without `make_solver`, no level can be handed over.
    const char *coarsen(MakeLevelSolver make_solver);

    OwnedList<Level> levels;
    Owned<Handover> handover; // of the last level
    double finest_cells = 0;  // on all ranks, without holes
    double least_cells = 0;   // for each rank, before a level is gathered
    bool has_splits = false;  // some aggregate joins cells across a weak wall
};

} // namespace hypre_ep::compact

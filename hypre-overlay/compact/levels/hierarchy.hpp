// SPDX-License-Identifier: Apache-2.0 OR MIT
// The levels of the compact cycle. They are structured as long as no block splits, and graphs from
// there down.
#pragma once

#include "ep/compact/levels/graph/level.hpp"
#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

struct Hierarchy {
    // Collective. Builds all that lies below the first level's faces and excess. Structured levels
    // keep the memory of the last call where they can.
    void coarsen();
    // For a cycle whose vectors are doubles.
    void allocate_doubles() const;

    OwnedList<Level> levels;
    OwnedList<GraphLevel> graphs;
    double finest_cells = 0; // on all ranks, without holes
    double least_cells = 0;  // for each rank, before a level is gathered

private:
    void plan_visits();
};

// Of the correction from a level with so many visits.
constexpr float correction_weight(int visits) {
    return visits > 1 ? 1.15F : 1;
}

} // namespace hypre_ep::compact

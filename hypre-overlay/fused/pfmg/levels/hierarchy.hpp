// SPDX-License-Identifier: Apache-2.0 OR MIT
// Stock's hierarchy, with the plans that the fused cycles need on it, on the host or on a device.
#pragma once

#include "ep/fused/pfmg/levels/geometry.hpp"
#include "ep/fused/pfmg/stock_iterates.hpp"

namespace hypre_ep {

struct Hierarchy {
    // Collective.
    explicit Hierarchy(StockSolver &solver)
        : stock(solver), original(solver.hierarchy()), comm(original.levels[0].matrix.grid.comm) {}

    // Does not communicate. Returns why this rank cannot fuse, or null.
    const char *build();
    // A 2D problem is often given on a 3D grid. Call this last: it drops the stencils' entries
    // along any axis on which they reach no cell.
    void drop_flat_axes();

    StockSolver &stock;
    const StockHierarchy &original;
    Comm comm;
    OwnedList<LevelGeometry> levels;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Stock's PFMG on a matrix that a cycle has made. The adapter implements it.
#pragma once

#include "ep/grid/grid.hpp"
#include "ep/runtime/owned.hpp"

namespace hypre_ep {

// Arrays hold the cells of the grid's boxes, one box after another, on the device if one is in use.
// All calls are collective.
class LevelSolver : public Interface {
public:
    // Turns b into x, by one V(2,2) cycle from zero.
    virtual void apply(Real *values) = 0;
};

// The matrix is symmetric. Each cell has four `entries`: its diagonal, and its couplings to the
// lower neighbours along x, y and z.
using MakeLevelSolver = Owned<LevelSolver> (*)(const Grid &grid, Real *entries);

} // namespace hypre_ep

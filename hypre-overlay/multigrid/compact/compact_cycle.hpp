// SPDX-License-Identifier: Apache-2.0 OR MIT
// A cycle for 5- and 7-point matrices that coarsens all axes at once and runs in single precision.
#pragma once

#include "ep/multigrid/cycle.hpp"
#include "ep/multigrid/level_solver.hpp"

namespace hypre_ep {

// Collective. All ranks give the same `gather_cells`.
Candidate<BufferedCycle> make_compact_cycle(const Matrix &a, HYPRE_Int gather_cells,
                                            MakeLevelSolver make_solver);

} // namespace hypre_ep

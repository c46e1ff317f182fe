// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/multigrid/level_solver.hpp"

namespace hypre_ep {

Owned<LevelSolver> make_level_pfmg(const Grid &grid, Real *entries);

} // namespace hypre_ep

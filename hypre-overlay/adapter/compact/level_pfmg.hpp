// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/compact/solver.hpp"

namespace hypre_ep {

Owned<compact::LevelSolver> make_level_pfmg(const Grid &grid, Real *entries);

} // namespace hypre_ep

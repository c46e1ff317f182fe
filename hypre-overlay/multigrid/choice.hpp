// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/multigrid/cycle.hpp"
#include "ep/multigrid/level_solver.hpp"
#include "ep/multigrid/stock_solver.hpp"

namespace hypre_ep {

// Collective. Sets up the cycle for a solver and reports it, before any of stock's set-up has run.
// Returns null if the solver must be stock's.
Owned<PfmgCycle> choose_cycle(const Matrix &a, StockSolver &stock, const Iteration &use);

// Collective. Sets up the cycle that may replace a whole solver, if every rank has asked for it.
// Without that wish there is neither a cycle nor an obstacle.
Candidate<BufferedCycle> choose_replacement(const Matrix &a, const char *known_obstacle,
                                            MakeLevelSolver make_solver);

} // namespace hypre_ep

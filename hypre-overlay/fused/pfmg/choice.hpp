// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/fused/pfmg/cycle.hpp"
#include "ep/fused/pfmg/stock_solver.hpp"

namespace hypre_ep {

// Collective. Sets up the cycle for a solver and reports it, before any of stock's set-up has run.
// Returns null if the solver must be stock's.
Owned<PfmgCycle> choose_cycle(const Matrix &a, StockSolver &stock, const Iteration &use);

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The cycle with stock's hierarchy and iterates, on a device.
#pragma once

#include "ep/fused/pfmg/cycle.hpp"
#include "ep/fused/pfmg/stock_solver.hpp"

namespace hypre_ep {

// Collective. With `single`, its operators are in single precision if the matrix allows.
Candidate make_device_cycle(StockSolver &stock, bool single);

} // namespace hypre_ep

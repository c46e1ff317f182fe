// SPDX-License-Identifier: Apache-2.0 OR MIT
// SMG's V-cycle in two dimensions, on planes that each lie whole in one box. Stock takes each step
// on all planes before the next. Here a plane takes all steps while it is in the cache.
#pragma once

#include "ep/fused/kernels/lines/line_relaxation.hpp"
#include "ep/fused/pfmg/stock_solver.hpp"

namespace hypre_ep {

struct PlaneLevel {
    Matrix matrix;
    SplitMatrix split;
    // Transposed: an even row holds the weights that the odd rows below and above it give it.
    Matrix interpolation;
    const LineRelaxation *colours[2]; // the even and the odd lines; the bottom level has one line
};

// One cycle on each of `planes`. Below the finest level these are numbered as the lattice numbers
// them, and only the boxes that hold some remain. It does not communicate.
void cycle_on_planes(Span<PlaneLevel> levels, const Lattice &planes, const Sweeps &sweeps,
                     bool zero_guess, const Vector &b, const Vector &x);

} // namespace hypre_ep

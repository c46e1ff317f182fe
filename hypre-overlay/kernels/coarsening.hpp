// SPDX-License-Identifier: Apache-2.0 OR MIT
// PFMG's interpolation weights and Galerkin operator along one axis, for any stencil within a
// cell's 26 neighbours. Each works a row at a time, so that few arrays are in use at once.
#pragma once

#include "ep/grid/matrix.hpp"

namespace hypre_ep {

// One box of a level. An odd cell's weights towards the even cells below and above it are stored at
// its coarse index.
struct FineBox {
    const Stencil &stencil;
    Coefficients<Real> a;
    int axis;
    View<Real> below;
    View<Real> above;
};

// weight = -(the sum of the entries on that side) / (the sum of those on neither side)
// It is 0 where the divisor is, or the entry that points straight to that side. `odd_cells` are
// coarse indices.
void find_weights(const FineBox &fine, const Region &odd_cells);

// coarse = P' A P on `cells`, for the first `stored` of the coarse stencil's entries. Those that
// are zero by their shape are not written. A and the weights need one layer of ghosts.
void find_galerkin_operator(const FineBox &fine, const Region &cells, const Stencil &stencil,
                            int stored, const Coefficients<Real> &coarse);

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The matrix times a vector on the host.
#pragma once

#include "ep/halo/start_ghosts.hpp"
#include "ep/multigrid/stencil.hpp"

namespace hypre_ep {

// Finishes the exchange of x's ghosts, with the boxes' cores computed meanwhile. Returns this
// rank's share of <product, x>.
Real product_and_dot(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *product,
                     hypre_CommHandle *ghosts);

inline PlaneStencil<Real> stencil_on(hypre_StructMatrix *a, const Shape &shape,
                                     hypre_StructVector *x, HYPRE_Int box, const Region &part) {
    const View<Real> values = view_of(x, box);
    return {shape,
            coefficients_of(a, box, as_real(hypre_StructMatrixData(a))),
            {values, values, values},
            part};
}

} // namespace hypre_ep

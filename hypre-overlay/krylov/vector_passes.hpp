// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG's vector operations, several to a pass. Sums are this rank's share.
#pragma once

#include "ep/multigrid/shape.hpp"

namespace hypre_ep {

struct VectorPasses {
    using Vector = hypre_StructVector;

    // x's ghosts must be current.
    Real (*residual_and_square)(hypre_StructMatrix *a, Vector *x, Vector *b, Vector *r);

    // Finishes the exchange of x's ghosts.
    Real (*product_and_dot)(hypre_StructMatrix *a, Vector *x, Vector *product,
                            hypre_CommHandle *ghosts);
    Real (*inner_product)(Vector *x, Vector *y);

    // x += alpha p and r -= alpha s. Returns the sum of r's squares.
    Real (*step_and_square)(Real alpha, Vector *p, Vector *s, Vector *x, Vector *r);

    // p = z + beta p
    void (*turn_direction)(Vector *z, Real beta, Vector *p);
};

extern const VectorPasses host_passes;
extern const VectorPasses device_passes;

} // namespace hypre_ep

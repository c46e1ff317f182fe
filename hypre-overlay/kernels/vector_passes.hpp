// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG's vector operations, several to a pass. Sums are this rank's share.
#pragma once

#include "ep/grid/matrix.hpp"
#include "ep/halo/vector_exchange.hpp"

namespace hypre_ep {

struct VectorPasses {
    // r = b - A x, and <r, r>. x's ghosts must be current.
    Real (*residual_and_square)(const Matrix &a, const Vector &x, const Vector &b, const Vector &r);

    // product = A x, and <product, x>. It fills x's ghosts.
    Real (*product_and_dot)(const Matrix &a, const Vector &x, const Vector &product,
                            VectorExchange &ghosts);
    // <x, y>
    Real (*inner_product)(const Vector &x, const Vector &y);

    // x += alpha p and r -= alpha s. Returns the sum of r's squares.
    Real (*step_and_square)(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                            const Vector &r);

    // p = z + beta p
    void (*update_direction)(const Vector &z, Real beta, const Vector &p);
};

extern const VectorPasses host_passes;
extern const VectorPasses device_passes;

inline const VectorPasses &vector_passes() {
    return device::in_use() ? device_passes : host_passes;
}

} // namespace hypre_ep

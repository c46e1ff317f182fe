// SPDX-License-Identifier: Apache-2.0 OR MIT
// The matrix times a vector on the host.
#pragma once

#include "ep/fused/kernels/plane_stencil.hpp"
#include "ep/grid/planes.hpp"
#include "ep/halo/vector_exchange.hpp"

namespace hypre_ep {

// product = A x. The boxes' interiors are computed while x's ghosts travel. Returns this rank's
// share of <product, x>.
Real product_and_dot(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts);

// The same, but it returns <product, other> and <product, product>.
SumPair product_and_dots(const Matrix &a, const Vector &x, const Vector &product,
                         const Vector &other, VectorExchange &ghosts);

inline PlaneStencil<Real> stencil_on(const Matrix &a, const Vector &x, Int box,
                                     const Region &part) {
    const View<Real> values = x[box];
    return {a.stencil, a[box], {values, values, values}, part};
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG's vector operations, several to a pass. Sums are this rank's share.
#pragma once

#include "ep/multigrid/shape.hpp"

namespace hypre_ep {

namespace host {

// Both need x's ghosts to be current.
Real residual_and_square(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *b,
                         hypre_StructVector *r);
Real product_and_dot(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *product);

// x += alpha p and r -= alpha s. Returns <r, r>.
Real step_and_square(Real alpha, hypre_StructVector *p, hypre_StructVector *s,
                     hypre_StructVector *x, hypre_StructVector *r);

// p = z + beta p
void turn_direction(hypre_StructVector *z, Real beta, hypre_StructVector *p);

} // namespace host

// The same, as kernels.
namespace device {

Real residual_and_square(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *b,
                         hypre_StructVector *r);
Real product_and_dot(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *product);
Real step_and_square(Real alpha, hypre_StructVector *p, hypre_StructVector *s,
                     hypre_StructVector *x, hypre_StructVector *r);
void turn_direction(hypre_StructVector *z, Real beta, hypre_StructVector *p);

} // namespace device

} // namespace hypre_ep

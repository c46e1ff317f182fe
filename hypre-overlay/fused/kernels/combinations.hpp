// SPDX-License-Identifier: Apache-2.0 OR MIT
// Linear combinations of vectors on the host, each in one pass. Sums are this rank's share.
#pragma once

#include "ep/grid/planes.hpp"

namespace hypre_ep {

struct Term {
    Real factor;
    Vector vector;
};

// out = the sum of the terms, of which only the first may be `out` itself.
void combine(Span<Term> terms, const Vector &out);

// y += alpha x. Returns <y, other>; `other` may be y.
Real add_and_dot(Real alpha, const Vector &x, const Vector &y, const Vector &other);

// x += alpha p and r -= alpha s. Returns <r, r> and <r, other>.
SumPair step_and_dots(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                      const Vector &r, const Vector &other);

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/combinations.hpp"

#include "ep/fused/kernels/pointwise.hpp"

namespace hypre_ep {

// A part is small enough to stay in the cache from one operation to the next.

void combine(Span<Term> terms, const Vector &out) {
    sum_over_planes(out, [&](Int box, const Region &part) {
        convert(part, terms.first->vector[box], terms.first->factor, out[box]);
        for (const Term &term : Span<Term>{terms.first + 1, terms.last}) {
            add_multiple(part, term.factor, term.vector[box], out[box]);
        }
        return Real(0);
    });
}

Real add_and_dot(Real alpha, const Vector &x, const Vector &y, const Vector &other) {
    return sum_over_planes(y, [&](Int box, const Region &part) {
        add_multiple(part, alpha, x[box], y[box]);
        return dot(part, y[box], other[box]);
    });
}

SumPair step_and_dots(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                      const Vector &r, const Vector &other) {
    return sum_over_planes(r, [&](Int box, const Region &part) {
        add_multiple(part, alpha, p[box], x[box]);
        add_multiple(part, -alpha, s[box], r[box]);
        return SumPair{dot(part, r[box], r[box]), dot(part, r[box], other[box])};
    });
}

} // namespace hypre_ep

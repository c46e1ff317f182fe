// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/grid/matrix.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep {

// x += alpha p and r -= alpha s along one row. Adds the new <r, r> to `squares`.
[[gnu::always_inline]] inline void update_row(LaneSum<Real> &squares, Real alpha, Int length,
                                              const Real *p, const Real *s, Real *x, Real *r) {
    squares.add(length, [=](Int i) {
        const Real residual = r[i] - alpha * s[i];
        x[i] += alpha * p[i];
        r[i] = residual;
        return residual * residual;
    });
}

} // namespace hypre_ep

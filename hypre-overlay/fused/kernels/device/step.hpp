// SPDX-License-Identifier: Apache-2.0 OR MIT
// For .cu files.
#pragma once

#include "ep/grid/device_cells.hpp"

namespace hypre_ep::device {

// x += alpha p and r -= alpha s, unless alpha is 0.
struct Step {
    // Returns the new r.
    HYPRE_EP_KERNEL Real take(const Cell &cell) const {
        const Real length = alpha();
        const Real old = cell.of(r);
        if (length == 0) {
            return old;
        }
        const Real solution = cell.of(x) + length * cell.of(p);
        const Real residual = old - length * cell.of(s);
        cell.of(x) = solution;
        return cell.of(r) = residual;
    }

    Scalar<Real> alpha;
    View<Real> p;
    View<Real> s;
    View<Real> x;
    View<Real> r;
};

} // namespace hypre_ep::device

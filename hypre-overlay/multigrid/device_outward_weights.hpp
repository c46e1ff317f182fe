// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finds interpolation weights that point out of the grid, without the host reading any.
#pragma once

#include "ep/multigrid/device_operators.hpp"
#include "ep/multigrid/hierarchy.hpp"

namespace hypre_ep {

// Calls `visit` for each part of `region` that none of `boxes`, from number `first` on, covers.
template <class Visit>
void for_each_uncovered(Region region, const hypre_BoxArray *boxes, HYPRE_Int first,
                        const Visit &visit) {
    for (; !region.empty() && first < hypre_BoxArraySize(boxes); ++first) {
        const Region common = region.meet(region_of(hypre_BoxArrayBox(boxes, first)));
        if (common.empty()) {
            continue;
        }
        for (int axis = 0; axis < 3; ++axis) {
            for_each_uncovered(region.with(axis, region.lo[axis], common.lo[axis] - 1), boxes,
                               first + 1, visit);
            for_each_uncovered(region.with(axis, common.hi[axis] + 1, region.hi[axis]), boxes,
                               first + 1, visit);
            region = region.with(axis, common.lo[axis], common.hi[axis]);
        }
        return;
    }
    if (!region.empty()) {
        visit(region);
    }
}

// The weights towards ghosts that no box fills.
inline void count_outward_weights(const Region &cells, int axis, const hypre_BoxArray *filled,
                                  const Coefficients<Real> &weights, device::Sum &count) {
    for_each_odd_face(cells, axis, [&](int side, const Region &beyond, HYPRE_Int at) {
        for_each_uncovered(beyond, filled, 0, [&](const Region &part) {
            device::count_nonzeros(part.with(axis, at, at), weights.of(side), count);
        });
    });
}

} // namespace hypre_ep

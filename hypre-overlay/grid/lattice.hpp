// SPDX-License-Identifier: Apache-2.0 OR MIT
// Whole rows at regular distances along y and z, such as the lines of one colour.
#pragma once

#include "ep/grid/region.hpp"

namespace hypre_ep {

struct Lattice {
    Int index[3]; // of any one cell
    Int stride[3];

    // Its cells in `region`, numbered from `index`.
    Region numbers_in(const Region &region) const {
        Region numbers = region;
        for (int axis = 1; axis < 3; ++axis) {
            numbers.lo[axis] = number_at_most(axis, region.lo[axis] - 1) + 1;
            numbers.hi[axis] = number_at_most(axis, region.hi[axis]);
        }
        return numbers;
    }

    // From the first to the last of the cells with these numbers.
    Region cells_of(const Region &numbers) const {
        Region cells = numbers;
        for (int axis = 1; axis < 3; ++axis) {
            cells.lo[axis] = index[axis] + stride[axis] * numbers.lo[axis];
            cells.hi[axis] = index[axis] + stride[axis] * numbers.hi[axis];
        }
        return cells;
    }

private:
    Int number_at_most(int axis, Int at) const {
        const Int distance = at - index[axis];
        return distance / stride[axis] - (distance % stride[axis] < 0 ? 1 : 0);
    }
};

} // namespace hypre_ep

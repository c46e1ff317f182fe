// SPDX-License-Identifier: Apache-2.0 OR MIT
// Boxes and arrays as the fused code sees them: always three dimensions, addressed by global index.
#pragma once

#include "_hypre_struct_mv.h"
#include "ep/device/device.hpp"

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace hypre_ep {

// Other builds compile the fused code for double, and never run it.
constexpr bool values_can_fuse =
    std::is_same_v<HYPRE_Complex, double> || std::is_same_v<HYPRE_Complex, float>;
using Real = std::conditional_t<values_can_fuse, HYPRE_Complex, double>;

inline Real *as_real(HYPRE_Complex *values) {
    return reinterpret_cast<Real *>(values);
}

HYPRE_EP_SHARED inline bool is_odd(HYPRE_Int index) {
    return (index & 1) != 0;
}

// PFMG keeps the even cells. An odd cell gets the number of the one below it.
HYPRE_EP_SHARED inline HYPRE_Int coarse_index(HYPRE_Int fine) {
    return fine >> 1;
}

// Both corners are inside.
struct Region {
    HYPRE_Int lo[3];
    HYPRE_Int hi[3];

    HYPRE_Int size(int axis) const { return std::max<HYPRE_Int>(0, hi[axis] - lo[axis] + 1); }
    ptrdiff_t cells() const { return static_cast<ptrdiff_t>(size(0)) * size(1) * size(2); }
    bool empty() const { return hi[0] < lo[0] || hi[1] < lo[1] || hi[2] < lo[2]; }
    bool spans(int axis, HYPRE_Int index) const { return lo[axis] <= index && index <= hi[axis]; }

    Region meet(const Region &other) const {
        Region common{};
        for (int axis = 0; axis < 3; ++axis) {
            common.lo[axis] = std::max(lo[axis], other.lo[axis]);
            common.hi[axis] = std::min(hi[axis], other.hi[axis]);
        }
        return common;
    }

    Region hull(const Region &other) const {
        Region both{};
        for (int axis = 0; axis < 3; ++axis) {
            both.lo[axis] = std::min(lo[axis], other.lo[axis]);
            both.hi[axis] = std::max(hi[axis], other.hi[axis]);
        }
        return both;
    }

    Region grown(HYPRE_Int by) const {
        return {{lo[0] - by, lo[1] - by, lo[2] - by}, {hi[0] + by, hi[1] + by, hi[2] + by}};
    }

    Region with(int axis, HYPRE_Int first, HYPRE_Int last) const {
        Region changed = *this;
        changed.lo[axis] = first;
        changed.hi[axis] = last;
        return changed;
    }

    Region plane(HYPRE_Int k) const { return with(2, k, k); }

    // The cells that coarsening along `axis` keeps, by their coarse indices.
    Region coarsened(int axis) const {
        return with(axis, coarse_index(lo[axis] + 1), coarse_index(hi[axis]));
    }
};

inline Region region_of(const hypre_Box *box) {
    Region region{};
    for (int axis = 0; axis < 3 && axis < hypre_BoxNDim(box); ++axis) {
        region.lo[axis] = hypre_BoxIMinD(box, axis);
        region.hi[axis] = hypre_BoxIMaxD(box, axis);
    }
    return region;
}

template <class T>
struct View {
    T *data = nullptr;
    ptrdiff_t shift = 0;
    ptrdiff_t row = 0;
    ptrdiff_t plane = 0;

    HYPRE_EP_SHARED T *at(HYPRE_Int i, HYPRE_Int j, HYPRE_Int k) const {
        return data + (shift + i + j * row + k * plane);
    }
    T *at(const Region &region) const { return at(region.lo[0], region.lo[1], region.lo[2]); }
};

// `data` holds the cells of `region` and no others.
template <class T>
View<T> packed_view(T *data, const Region &region) {
    const ptrdiff_t row = region.size(0);
    const ptrdiff_t plane = row * region.size(1);
    return {data, -(region.lo[0] + region.lo[1] * row + region.lo[2] * plane), row, plane};
}

inline View<Real> view_of(hypre_StructVector *vector, HYPRE_Int box) {
    return packed_view(as_real(hypre_StructVectorBoxData(vector, box)),
                       region_of(hypre_StructVectorBox(vector, box)));
}

// Calls `visit(box number, its cells)` for each box that has any.
template <class Visit>
void for_each_box(hypre_StructVector *vector, const Visit &visit) {
    hypre_StructGrid *grid = hypre_StructVectorGrid(vector);
    for (HYPRE_Int box = 0; box < hypre_StructGridNumBoxes(grid); ++box) {
        if (const Region cells = region_of(hypre_StructGridBox(grid, box)); !cells.empty()) {
            visit(box, cells);
        }
    }
}

// Calls `row(length, start of the row in each view)`.
template <class Row, class... Views>
[[gnu::always_inline]] inline void for_each_row(const Region region, const Row &row,
                                                const Views... views) {
    const HYPRE_Int length = region.size(0);
    for (HYPRE_Int k = region.lo[2]; length > 0 && k <= region.hi[2]; ++k) {
        for (HYPRE_Int j = region.lo[1]; j <= region.hi[1]; ++j) {
            row(length, views.at(region.lo[0], j, k)...);
        }
    }
}

} // namespace hypre_ep

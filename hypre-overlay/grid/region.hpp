// SPDX-License-Identifier: Apache-2.0 OR MIT
// A box of cells. It always has three dimensions, and global indices.
#pragma once

#include "ep/device/device.hpp"

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace hypre_ep {

// Other builds compile the fused code for double, and never run it.
constexpr bool values_can_fuse = std::is_same_v<Value, double> || std::is_same_v<Value, float>;
using Real = std::conditional_t<values_can_fuse, Value, double>;

HYPRE_EP_SHARED inline bool is_odd(Int index) {
    return (index & 1) != 0;
}

// PFMG keeps the even cells. An odd cell gets the number of the one below it.
HYPRE_EP_SHARED inline Int coarse_index(Int fine) {
    return fine >> 1;
}

// Both corners are inside. Kernels may call what is constexpr.
struct Region {
    Int lo[3];
    Int hi[3];

    constexpr Int size(int axis) const { return std::max<Int>(0, hi[axis] - lo[axis] + 1); }
    constexpr ptrdiff_t cells() const {
        return static_cast<ptrdiff_t>(size(0)) * size(1) * size(2);
    }
    constexpr bool empty() const { return hi[0] < lo[0] || hi[1] < lo[1] || hi[2] < lo[2]; }
    constexpr bool spans(int axis, Int index) const {
        return lo[axis] <= index && index <= hi[axis];
    }

    // Neither may be empty.
    constexpr bool meets(const Region &other) const {
        return lo[2] <= other.hi[2] && other.lo[2] <= hi[2] && lo[1] <= other.hi[1] &&
               other.lo[1] <= hi[1] && lo[0] <= other.hi[0] && other.lo[0] <= hi[0];
    }
    bool operator==(const Region &other) const {
        return std::equal(lo, lo + 3, other.lo) && std::equal(hi, hi + 3, other.hi);
    }

    constexpr Region intersection(const Region &other) const {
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

    constexpr Region grown(Int by) const {
        return {{lo[0] - by, lo[1] - by, lo[2] - by}, {hi[0] + by, hi[1] + by, hi[2] + by}};
    }

    Region moved(const Int (&by)[3], int sign = 1) const {
        Region result = *this;
        for (int axis = 0; axis < 3; ++axis) {
            result.lo[axis] += sign * by[axis];
            result.hi[axis] += sign * by[axis];
        }
        return result;
    }

    constexpr Region with(int axis, Int first, Int last) const {
        Region changed = *this;
        changed.lo[axis] = first;
        changed.hi[axis] = last;
        return changed;
    }

    Region plane(Int k) const { return with(2, k, k); }

    // The cells that coarsening along `axis` keeps, by their coarse indices.
    Region coarsened(int axis) const {
        return with(axis, coarse_index(lo[axis] + 1), coarse_index(hi[axis]));
    }
};

// Calls `visit(i, j, k)` in the order of the cells.
template <class Visit>
[[gnu::always_inline]] HYPRE_EP_SHARED inline void for_each_ijk(const Region &cells,
                                                                const Visit &visit) {
    for (Int k = cells.lo[2]; k <= cells.hi[2]; ++k) {
        for (Int j = cells.lo[1]; j <= cells.hi[1]; ++j) {
            for (Int i = cells.lo[0]; i <= cells.hi[0]; ++i) {
                visit(i, j, k);
            }
        }
    }
}

} // namespace hypre_ep

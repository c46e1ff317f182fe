// SPDX-License-Identifier: Apache-2.0 OR MIT
// The values on one box, addressed by global index. A view owns nothing.
#pragma once

#include "ep/grid/region.hpp"
#include "ep/loops/simd.hpp"

namespace hypre_ep {

template <class T>
struct View {
    T *data = nullptr;
    ptrdiff_t shift = 0;
    ptrdiff_t row = 0;
    ptrdiff_t plane = 0;

    HYPRE_EP_SHARED T *at(Int i, Int j, Int k) const {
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

// Calls `row(length, start of the row in each view)`.
template <class Row, class... Views>
[[gnu::always_inline]] inline void for_each_row(const Region region, const Row &row,
                                                const Views... views) {
    const Int length = region.size(0);
    for (Int k = region.lo[2]; length > 0 && k <= region.hi[2]; ++k) {
        for (Int j = region.lo[1]; j <= region.hi[1]; ++j) {
            row(length, views.at(region.lo[0], j, k)...);
        }
    }
}

// out = 0
template <class T>
void fill_zero(const Region &region, const View<T> &out) {
    for_each_row(
        region,
        [](Int length, T *to) {
            if (length == 1) {
                *to = 0; // a ghost column: not worth a call
            } else {
                std::fill_n(to, length, T(0));
            }
        },
        out);
}

// Gives each whole row of a periodic axis its own ends as ghosts.
template <class T>
void wrap_rows(const Region &region, const View<T> &values) {
    for_each_row(
        region,
        [](Int length, T *row) {
            row[-1] = row[length - 1];
            row[length] = row[0];
        },
        values);
}

// out = in
template <class T>
void copy(const Region &region, const View<T> &in, const View<T> &out) {
    if (region.size(0) == 1) {
        for_each_row(
            region, [](Int /*length*/, const T *from, T *to) { *to = *from; }, in, out);
        return;
    }
    for_each_row(
        region,
        [](Int length, const T *from, T *to) {
            fill_row(length, to, [=](auto kind, Int i) { return kind.load(from + i); });
        },
        in, out);
}

} // namespace hypre_ep

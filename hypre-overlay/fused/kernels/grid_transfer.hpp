// SPDX-License-Identifier: Apache-2.0 OR MIT
// Restriction and interpolation along one axis, for part of one fine plane. An odd cell's weights
// towards the even cells below and above it are stored at its coarse index.
#pragma once

#include "ep/fused/kernels/pointwise.hpp"

namespace hypre_ep {

template <class T, class A = T>
struct GridTransfer {
    int axis;
    View<A> below;
    View<A> above;

    // Moves one cell along the axis, if that is y or z.
    template <class Value>
    ptrdiff_t step(const View<Value> &view) const {
        return axis == 1 ? view.row : view.plane;
    }

    // coarse[c] = r[2c] + above[c - 1] r[2c - 1] + below[c] r[2c + 1]
    // `r` views the fine planes below, at and above the region's.
    [[gnu::noinline]] void restrict_to(const Region &region, const View<T> (&r)[3],
                                       const View<T> &coarse) const {
        const Region kept = region.coarsened(axis);
        if (kept.empty()) {
            return;
        }
        const Int length = kept.size(0);
        const Int k = region.lo[2];
        for (Int row = kept.lo[1]; row <= kept.hi[1]; ++row) {
            const A *from_above = below.at(kept.lo[0], row, kept.lo[2]);
            const A *from_below =
                above.at(kept.lo[0], row, kept.lo[2]) - (axis == 0 ? 1 : step(above));
            T *out = coarse.at(kept.lo[0], row, kept.lo[2]);
            if (axis == 0) {
                const T *fine = r[1].at(2 * kept.lo[0], row, k);
#pragma omp simd
                for (Int i = 0; i < length; ++i) {
                    out[i] = fine[2 * i] +
                             (from_below[i] * fine[2 * i - 1] + from_above[i] * fine[2 * i + 1]);
                }
                continue;
            }
            const Int j = axis == 1 ? 2 * row : row;
            const T *middle = r[1].at(kept.lo[0], j, k);
            const T *low = axis == 1 ? middle - r[1].row : r[0].at(kept.lo[0], j, k - 1);
            const T *high = axis == 1 ? middle + r[1].row : r[2].at(kept.lo[0], j, k + 1);
            fill_row(length, out, [=](auto kind, Int i) {
                using B = decltype(kind);
                return B::load(middle + i) + (B::load(from_below + i) * B::load(low + i) +
                                              B::load(from_above + i) * B::load(high + i));
            });
        }
    }

    // out[2c] = x[2c] + coarse[c], and out[2c + 1] = x[2c + 1] + below[c] coarse[c] + above[c]
    // coarse[c + 1] `out` may be x.
    void correct(const Region &region, const View<T> &coarse, const View<T> &x,
                 const View<T> &out) const {
        add_to<true>(region, coarse, x, out);
    }

    // The same with x = 0.
    void interpolate(const Region &region, const View<T> &coarse, const View<T> &out) const {
        add_to<false>(region, coarse, out, out);
    }

    // The sum of the squares of what `correct` adds.
    [[gnu::noinline]] Real correction_squared(const Region &region, const View<T> &coarse) const {
        const Region odd =
            region.with(axis, coarse_index(region.lo[axis]), coarse_index(region.hi[axis] - 1));
        const ptrdiff_t next = axis == 0 ? 1 : step(coarse);
        LaneSum<T> sum;
        for_each_row(
            odd,
            [&](Int length, const T *low, const A *to_low, const A *to_high) {
                sum.add(length, [=](Int i) {
                    const T value = to_low[i] * low[i] + to_high[i] * low[i + next];
                    return value * value;
                });
            },
            coarse, below, above);
        return sum.total() + dot(region.coarsened(axis), coarse, coarse);
    }

private:
    template <bool HasX>
    [[gnu::noinline]] void add_to(const Region &region, const View<T> &coarse, const View<T> &x,
                                  const View<T> &result) const {
        const Int length = region.size(0);
        const Int k = region.lo[2];
        for (Int j = region.lo[1]; j <= region.hi[1]; ++j) {
            Int at[3] = {region.lo[0], j, k};
            const bool odd = is_odd(at[axis]);
            at[axis] = coarse_index(at[axis]);
            const T *low = coarse.at(at[0], at[1], at[2]);
            const A *to_low = below.at(at[0], at[1], at[2]);
            const A *to_high = above.at(at[0], at[1], at[2]);
            const T *in = x.at(region.lo[0], j, k);
            T *out = result.at(region.lo[0], j, k);
            if (axis == 0) {
                add_along_row<HasX>(length, odd, low, to_low, to_high, in, out);
            } else if (odd) {
                const T *high = low + step(coarse);
                fill_row(length, out, [=](auto kind, Int i) {
                    using B = decltype(kind);
                    const B value = B::load(to_low + i) * B::load(low + i) +
                                    B::load(to_high + i) * B::load(high + i);
                    return HasX ? B::load(in + i) + value : value;
                });
            } else {
                fill_row(length, out, [=](auto kind, Int i) {
                    return HasX ? kind.load(in + i) + kind.load(low + i) : kind.load(low + i);
                });
            }
        }
    }

    template <bool HasX>
    static void add_along_row(Int length, bool starts_odd, const T *coarse, const A *to_low,
                              const A *to_high, const T *in, T *out) {
        const auto plus_x = [](const T *x, T value) { return HasX ? *x + value : value; };
        if (starts_odd) {
            *out++ = plus_x(in++, *to_low++ * coarse[0] + *to_high++ * coarse[1]);
            ++coarse;
            --length;
        }
        const Int pairs = length / 2;
#pragma omp simd
        for (Int i = 0; i < pairs; ++i) {
            const T even = plus_x(in + 2 * i, coarse[i]);
            const T odd =
                plus_x(in + 2 * i + 1, to_low[i] * coarse[i] + to_high[i] * coarse[i + 1]);
            out[2 * i] = even;
            out[2 * i + 1] = odd;
        }
        if (is_odd(length)) {
            out[length - 1] = plus_x(in + length - 1, coarse[pairs]);
        }
    }
};

} // namespace hypre_ep

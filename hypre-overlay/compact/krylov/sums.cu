// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/krylov/sums.hpp"

#include "ep/compact/levels/rows.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep::compact {
namespace {

// Without y, each x is divided by `inverse` and squared.
template <class T>
struct Products {
    using Result = double;

    HYPRE_EP_SHARED double operator()(const StoredBox & /*box*/, const HalfRow &half) const {
        LaneSum<double> sum;
        const ptrdiff_t first = half.start;
        if (y != nullptr) {
            sum.add(half.length, [&](Int i) { return double{x[first + i]} * y[first + i]; });
        } else {
            sum.add(half.length, [&](Int i) {
                const double own = inverse[first + i];
                const double product = x[first + i] / (own + (own == 0 ? 1 : 0));
                return product * product;
            });
        }
        return sum.total();
    }

    const T *x;
    const T *y;
    const float *inverse;
};

} // namespace

template <class T>
double dot(const Level &level, const T *x, const T *y) {
    return sum_over_half_rows(level.storage, own_cells, [&](size_t /*box*/) {
        return Products<T>{x, y, level.arrays.inverse};
    });
}

template double dot(const Level &, const float *, const float *);
template double dot(const Level &, const double *, const double *);

} // namespace hypre_ep::compact

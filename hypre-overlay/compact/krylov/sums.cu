// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/krylov/sums.hpp"

#include "ep/compact/levels/rows.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep::compact {
namespace {

// Without y, each x is divided by `inverse` and squared.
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

    const float *x;
    const float *y;
    const float *inverse;
};

} // namespace

double dot(const Level &level, const float *x, const float *y) {
    return sum_over_half_rows(level.storage, own_cells, [&](size_t /*box*/) {
        return Products{x, y, level.arrays.inverse};
    });
}

double squares_times_diagonal(const Level &level) {
    return dot(level, level.arrays.x, nullptr);
}

} // namespace hypre_ep::compact

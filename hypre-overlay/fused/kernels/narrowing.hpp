// SPDX-License-Identifier: Apache-2.0 OR MIT
// Turns doubles into floats where they lie, and back without loss: the room that the floats leave
// holds what their rounding lost.
#pragma once

#include "ep/grid/region.hpp"

#include <cmath>

namespace hypre_ep {

// The largest magnitude that may be scaled and narrowed.
Real narrowing_limit(Real factor);

HYPRE_EP_SHARED inline Real clamped(Real value, Real limit) {
    const Real below = value > limit ? limit : value;
    return below < -limit ? -limit : below;
}

// to = factor from. What float cannot hold becomes its largest value, and raises no exception.
void narrow(const Real *from, ptrdiff_t count, Real factor, float *to);

// `values` becomes `count` floats, scaled by `factor`, which is a power of two. `scratch` has room
// for `count` of the wider values. Zeros are left alone, since they may have no memory yet.
void narrow_in_place(Real *values, ptrdiff_t count, Real factor, Real *scratch);
// Exact for values that float could hold.
void widen_in_place(Real *values, ptrdiff_t count, Real factor, Real *scratch);

// In every bit, so that it holds for values of either width.
template <class T>
bool all_zero(const T *values, ptrdiff_t count) {
    return std::all_of(values, values + count,
                       [](T value) { return value == 0 && !std::signbit(value); });
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// A rank's shares of the sums that only some solves need.
#pragma once

#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

template <class T>
double dot(const Level &level, const T *x, const T *y);

// The squared norm of the diagonal times x.
template <class T>
double squares_times_diagonal(const Level &level, const T *x) {
    return dot<T>(level, x, nullptr);
}

} // namespace hypre_ep::compact

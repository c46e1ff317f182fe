// SPDX-License-Identifier: Apache-2.0 OR MIT
// A rank's shares of the sums that only some solves need.
#pragma once

#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

double dot(const Level &level, const float *x, const float *y);

// The squared norm of the diagonal times x.
double squares_times_diagonal(const Level &level);

} // namespace hypre_ep::compact

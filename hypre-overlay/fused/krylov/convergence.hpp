// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "_hypre_utilities.h"

#include <cmath>

namespace hypre_ep {

// Whether the next step may take a squared residual below `limit`, if it gains half as much again
// as the last did. Its norm is then worth a reduction of its own, which may save a step's work.
inline bool may_converge(HYPRE_Real before, HYPRE_Real now, HYPRE_Real limit) {
    const HYPRE_Real ratio = now < before ? now / before : 1;
    return now * ratio * std::sqrt(ratio) < limit;
}

} // namespace hypre_ep

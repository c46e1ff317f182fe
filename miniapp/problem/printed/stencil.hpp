// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which stencils a printed matrix may have.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <vector>

namespace miniapp {

constexpr int max_stencil_reach = 4;

// The most cells that an entry lies from the centre along one axis.
int reach_of(const std::vector<Index> &stencil);

// Throws an InputError unless the stencil has a centre, and no entry twice.
void check_stencil(const std::vector<Index> &stencil, bool symmetric);

// hypre's multigrid solvers take only 5 or 9 points in 2D, and 7, 19 or 27 in 3D. Returns the
// entries that the least of those has beyond `stencil`, or throws an InputError if none will do.
std::vector<Index> entries_missing_for_multigrid(const std::vector<Index> &stencil, bool symmetric,
                                                 int dimensions);

} // namespace miniapp

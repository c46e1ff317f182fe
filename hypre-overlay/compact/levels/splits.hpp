// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finds the blocks of a structured level that must become several aggregates. Both calls are
// collective.
#pragma once

#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

bool has_splits(const Level &level, const Coarsening &by);

// Leaves each stored cell's slot in b, and negates the inverse of those whose slot is not 0.
void mark_splits(Level &level, const Coarsening &by);

} // namespace hypre_ep::compact

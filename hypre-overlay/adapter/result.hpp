// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "_hypre_struct_ls.h"
#include "ep/multigrid/cycle.hpp"

namespace hypre_ep {

// Collective. Ends a Solve of the overlay's as hypre's multigrid solvers end theirs.
inline void finish_result(hypre_StructResult &result, const Iteration &wanted, HYPRE_Int cycles,
                          hypre_StructMatrix *a, hypre_StructVector *x) {
    if (wanted.tolerance > 0) {
        hypre_StructResultSet(&result, *wanted.last_relative_norm);
    }
    if (cycles == wanted.max_cycles && cycles > 1) {
        hypre_StructResultCheck(&result, a, x);
    }
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "_hypre_struct_ls.h"

namespace hypre_ep {

// The log of so many cycles that the overlay ran, as stock's loop would have printed it.
template <class Solver>
void print_cycles(const Solver &solver, hypre_StructMatrix *a, HYPRE_Int cycles) {
    const bool prints = solver.logging > 0 && solver.print_level > 1 && solver.tol > 0;
    for (HYPRE_Int done = 0; prints && done <= cycles && done < solver.max_iter; ++done) {
        hypre_StructPrintCycle(hypre_StructMatrixComm(a), done, solver.norms, solver.rel_norms);
    }
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The caller's PFMG, SMG or SparseMSG, by what the three have in common.
#pragma once

#include "_hypre_struct_ls.h"
#include "ep/adapter/compact/hooks.h"
#include "ep/adapter/smg/hooks.h"

namespace hypre_ep {

struct OwnSolver {
    static OwnSolver of(hypre_EPMultigrid kind, void *data);

    const char *name;
    void *data;
    hypre_EPSolverCall set_up;
    hypre_EPSolverCall solve;
    void *&stand_in;
    HYPRE_Real &tol;
    HYPRE_Int &max_iter;
    HYPRE_Int &rel_change;
    HYPRE_Int &zero_guess;
    HYPRE_Int &num_iterations;
    HYPRE_Int &logging;
    HYPRE_Int &print_level;
    HYPRE_Real *&norms;
    HYPRE_Real *&rel_norms;
    hypre_StructResult &result;
};

} // namespace hypre_ep

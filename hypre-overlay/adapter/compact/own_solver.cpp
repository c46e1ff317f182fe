// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/own_solver.hpp"

#include "pfmg.h"
#include "smg.h"
#include "sparse_msg.h"

namespace hypre_ep {
namespace {

template <class Data>
OwnSolver view(const char *name, void *untyped, hypre_EPSolverCall set_up,
               hypre_EPSolverCall solve) {
    Data &data = *static_cast<Data *>(untyped);
    return {name,         untyped,          set_up,          solve,           data.stand_in,
            data.tol,     data.max_iter,    data.rel_change, data.zero_guess, data.num_iterations,
            data.logging, data.print_level, data.norms,      data.rel_norms,  data.result};
}

HYPRE_Int set_up_smg(void *data, hypre_StructMatrix *a, hypre_StructVector *b,
                     hypre_StructVector *x) {
    hypre_EPSMGSetup(hypre_SMGState(data), hypre_SMGSetup, data, a, b, x);
    return hypre_error_flag;
}

HYPRE_Int solve_by_smg(void *data, hypre_StructMatrix *a, hypre_StructVector *b,
                       hypre_StructVector *x) {
    hypre_EPSMGSolve(*hypre_SMGState(data), hypre_SMGSolve, data, a, b, x);
    return hypre_error_flag;
}

} // namespace

OwnSolver OwnSolver::of(hypre_EPMultigrid kind, void *data) {
    if (kind == hypre_EP_PFMG) {
        return view<hypre_PFMGData>("PFMG", data, hypre_PFMGSetup, hypre_PFMGSolve);
    }
    if (kind == hypre_EP_SMG) {
        return view<hypre_SMGData>("SMG", data, set_up_smg, solve_by_smg);
    }
    return view<hypre_SparseMSGData>("SparseMSG", data, hypre_SparseMSGSetup, hypre_SparseMSGSolve);
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The settings behind the handles of the overlay's own solvers.
#pragma once

#include "_hypre_struct_ls.h"
#include "ep/krylov/cbcg.hpp"

namespace hypre_ep {

template <class One, class Other>
bool is_same_function(One *one, Other *other) {
    return reinterpret_cast<void (*)()>(one) == reinterpret_cast<void (*)()>(other);
}

struct PreconditionedCbcg : Cbcg {
    HYPRE_PtrToStructSolverFcn precond = nullptr;
    HYPRE_PtrToStructSolverFcn precond_setup = nullptr;
    HYPRE_StructSolver precond_solver = nullptr;
    hypre_StructVector *work_vector = nullptr; // any of its last Setup
};

const PreconditionedCbcg &settings_of_cbcg(void *solver);

// Three sizes.
const HYPRE_Int *tile_of_block_ilu(void *solver);

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The settings behind the handles of the overlay's own solvers.
#pragma once

#include "_hypre_struct_ls.h"
#include "ep/krylov/cbcg.hpp"

namespace hypre_ep {

struct PreconditionedCbcg : Cbcg {
    HYPRE_PtrToStructSolverFcn precond = nullptr;
    HYPRE_PtrToStructSolverFcn precond_setup = nullptr;
    HYPRE_StructSolver precond_solver = nullptr;
};

const PreconditionedCbcg &settings_of_cbcg(void *solver);

// Three sizes.
const HYPRE_Int *tile_of_block_ilu(void *solver);

} // namespace hypre_ep

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What PFMG calls. */
#ifndef HYPRE_EP_MULTIGRID_HOOKS_H
#define HYPRE_EP_MULTIGRID_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Chooses a cycle, and runs as much of stock's set-up as that needs. */
void hypre_EPPFMGSetup(void *pfmg_data, hypre_StructMatrix *A, hypre_StructVector *b,
                       hypre_StructVector *x);

/* Stock's set-up hands over what it does not keep. `bottom_side` is the coarsest grid's longest. */
void hypre_EPPFMGReadHierarchy(void *pfmg_data, const HYPRE_Real *jacobi_weights,
                               HYPRE_Int bottom_side);

/* Runs a whole Solve, or returns 0 with stock's set-up complete. */
HYPRE_Int hypre_EPPFMGSolve(void *pfmg_data, hypre_StructMatrix *A, hypre_StructVector *b,
                            hypre_StructVector *x);

void hypre_EPPFMGDestroy(void *pfmg_data);

#ifdef __cplusplus
}
#endif

#endif

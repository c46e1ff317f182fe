/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * What SMG and cyclic reduction call. Both keep factors of the matrix, so their Solve repeats Setup
 * for new values. `state` is the overlay's own field of the solver, and starts as NULL.
 */
#ifndef HYPRE_EP_SMG_HOOKS_H
#define HYPRE_EP_SMG_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef HYPRE_Int (*hypre_EPSolverCall)(void *solver, hypre_StructMatrix *A, hypre_StructVector *b,
                                        hypre_StructVector *x);

void hypre_EPSMGSetup(void **state, hypre_EPSolverCall setup, void *solver, hypre_StructMatrix *A,
                      hypre_StructVector *b, hypre_StructVector *x);
void hypre_EPSMGSolve(void *state, hypre_EPSolverCall solve, void *solver, hypre_StructMatrix *A,
                      hypre_StructVector *b, hypre_StructVector *x);
/* That of the last Setup or Solve, or NULL. */
hypre_StructMatrix *hypre_EPSMGMatrix(void *state);
void hypre_EPSMGDestroy(void *state);

#ifdef __cplusplus
}
#endif

#endif

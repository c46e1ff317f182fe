/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What Jacobi calls when it has a tolerance. */
#ifndef HYPRE_EP_JACOBI_HOOKS_H
#define HYPRE_EP_JACOBI_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Collective. Sweeps until <r, r> is below `limit` or `iterations` reaches `max_iter`, or returns 0
 * and leaves that to the caller.
 */
HYPRE_Int hypre_EPJacobiIterate(void *matvec_data, hypre_StructMatrix *A, hypre_StructVector *b,
                                hypre_StructVector *x, hypre_StructVector *r, HYPRE_Real weight,
                                HYPRE_Real limit, HYPRE_Int max_iter, HYPRE_Int *iterations,
                                HYPRE_Real *r_dot_r);

#ifdef __cplusplus
}
#endif

#endif

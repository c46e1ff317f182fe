/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What PFMG, SMG and SparseMSG call, so that the compact cycle can stand in for them. */
#ifndef HYPRE_EP_COMPACT_HOOKS_H
#define HYPRE_EP_COMPACT_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { hypre_EP_PFMG, hypre_EP_SMG, hypre_EP_SPARSE_MSG } hypre_EPMultigrid;

/* Each does the whole call, or returns 0 and leaves it to the solver. Both are collective. */
HYPRE_Int hypre_EPCompactSetup(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A);
HYPRE_Int hypre_EPCompactSolve(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A,
                               hypre_StructVector *b, hypre_StructVector *x);

void hypre_EPCompactDestroy(hypre_EPMultigrid kind, void *solver);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What SMG's residual, relaxation and cycle call. A result of 0 or NULL leaves the work to them. */
#ifndef HYPRE_EP_LINES_HOOKS_H
#define HYPRE_EP_LINES_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* r = b - A x on the cells of one base, in one pass. */
HYPRE_Int hypre_EPSMGResidual(hypre_ComputePkg *ghosts, hypre_Index base_index,
                              hypre_Index base_stride, hypre_StructMatrix *A, hypre_StructVector *x,
                              hypre_StructVector *b, hypre_StructVector *r);

/* Collective. Factors the lines of each space of a two-dimensional relaxation. */
void *hypre_EPSMGLinesCreate(hypre_StructMatrix *A_sol, hypre_Index base_index,
                             hypre_Index base_stride, HYPRE_Int num_spaces,
                             const HYPRE_Int *space_indices, const HYPRE_Int *space_strides);

/* Solves A_sol x = b - A_rem x on the lines of one space. */
void hypre_EPSMGLinesRelax(void *lines, HYPRE_Int space, hypre_ComputePkg *ghosts,
                           hypre_StructMatrix *A_sol, hypre_StructMatrix *A_rem,
                           hypre_StructVector *b, hypre_StructVector *x);

void hypre_EPSMGLinesDestroy(void *lines);

/* A whole Solve that is one two-dimensional cycle, with no tolerance. */
HYPRE_Int hypre_EPSMGCyclePlanes(void *smg_data);

#ifdef __cplusplus
}
#endif

#endif

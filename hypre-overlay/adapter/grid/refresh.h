/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * A matrix's ghosts hold its neighbours' coefficients, and stock fills them only in Assemble. These
 * calls bring them up to date for a caller that has written values since.
 */
#ifndef HYPRE_EP_REFRESH_H
#define HYPRE_EP_REFRESH_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Collective among neighbours. It does nothing while the matrix is held. */
void hypre_EPRefreshMatrix(hypre_StructMatrix *matrix);

/* Hold refreshes the matrix, so that the solvers nested in a call need not. */
void hypre_EPHoldMatrix(hypre_StructMatrix *matrix);
HYPRE_Int hypre_EPReleaseMatrix(hypre_StructMatrix *matrix, const char *caller);

#ifdef __cplusplus
}
#endif

#endif

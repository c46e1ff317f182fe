/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What the Krylov solvers call, so that the compact solver can take their whole Solve. */
#ifndef HYPRE_EP_COMPACT_KRYLOV_H
#define HYPRE_EP_COMPACT_KRYLOV_H

#include "_hypre_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    hypre_EP_PCG,
    hypre_EP_GMRES,
    hypre_EP_FLEXGMRES,
    hypre_EP_LGMRES,
    hypre_EP_BICGSTAB
} hypre_EPKrylovMethod;

/* Collective. Returns 1 if it has done the Solve. Otherwise the solver's own loop starts from x. */
HYPRE_Int hypre_EPCompactKrylov(hypre_EPKrylovMethod method, void *data, void *A, void *b, void *x);

#ifdef __cplusplus
}
#endif

#endif

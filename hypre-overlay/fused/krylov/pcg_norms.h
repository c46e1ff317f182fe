/* SPDX-License-Identifier: Apache-2.0 OR MIT */
#ifndef HYPRE_EP_KRYLOV_PCG_NORMS_H
#define HYPRE_EP_KRYLOV_PCG_NORMS_H

#include "_hypre_utilities.h"

/* What PCG's fused steps keep between them. It is C, since hypre's loop holds it. */
typedef struct {
    HYPRE_Real r_dot_r; /* of the residual that was last preconditioned */
    HYPRE_Real earlier_r_dot_r;
    HYPRE_Real r_share; /* this rank's share of the current <r, r> */
    HYPRE_Int r_share_is_pending;
} hypre_EPPCGNorms;

#endif

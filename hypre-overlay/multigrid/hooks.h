/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What PFMG calls. hypre's own set-up builds the hierarchy, whichever cycle then runs on it. */
#ifndef HYPRE_EP_MULTIGRID_HOOKS_H
#define HYPRE_EP_MULTIGRID_HOOKS_H

#include "_hypre_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Collective. `bottom_side` is the longest side of the coarsest grid. It calls hypre_PFMGSetupCycle
 * if stock's routines are needed.
 */
void hypre_EPPFMGSetup(void *pfmg_data, const HYPRE_Real *jacobi_weights, HYPRE_Int bottom_side);

/* Runs all of a Solve's cycles, or returns 0 and leaves them to the stock path. */
HYPRE_Int hypre_EPPFMGIterate(void *pfmg_data, HYPRE_Real b_dot_b);

void hypre_EPPFMGDestroy(void *pfmg_data);

#ifdef __cplusplus
}
#endif

#endif

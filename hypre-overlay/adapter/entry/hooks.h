/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What hypre's public Setup and Solve calls go through. */
#ifndef HYPRE_EP_ENTRY_HOOKS_H
#define HYPRE_EP_ENTRY_HOOKS_H

#include "ep/adapter/watch/hooks.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef HYPRE_Int (*hypre_EPCall)(void *solver, void *A, void *b, void *x);

/* Whether hypre_EPRun is the caller. It says so once. */
HYPRE_Int hypre_EPHasEntered(void);

/* Calls the function again, on merged boxes if that pays, and watches it if a switch asks. */
HYPRE_Int hypre_EPRun(hypre_EPCall function, hypre_EPMethod method, HYPRE_Int is_solve,
                      void *solver, void *A, void *b, void *x);

/* The first statement of a Setup or Solve. */
#define hypre_EPEnter(function, method, is_solve, solver, A, b, x)                                 \
    if (!hypre_EPHasEntered()) {                                                                   \
        return hypre_EPRun((hypre_EPCall)(function), method, is_solve, solver, A, b, x);           \
    }

/* Replaces a residual on merged boxes by a copy on the caller's, which later solves update. */
HYPRE_Int hypre_EPShowResidual(hypre_EPMethod method, void *solver, void **residual);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What hypre's public calls use, so that a solve can be captured and a run summarised. */
#ifndef HYPRE_EP_WATCH_HOOKS_H
#define HYPRE_EP_WATCH_HOOKS_H

#include "_hypre_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    hypre_EP_METHOD_JACOBI,
    hypre_EP_METHOD_PFMG,
    hypre_EP_METHOD_SMG,
    hypre_EP_METHOD_SPARSE_MSG,
    hypre_EP_METHOD_CYC_RED,
    hypre_EP_METHOD_HYBRID,
    hypre_EP_METHOD_PCG,
    hypre_EP_METHOD_GMRES,
    hypre_EP_METHOD_FLEX_GMRES,
    hypre_EP_METHOD_LGMRES,
    hypre_EP_METHOD_BICGSTAB,
    hypre_EP_METHOD_CBCG
} hypre_EPMethod;

void hypre_EPBeginTimedWrite(void);
void hypre_EPEndTimedWrite(MPI_Comm comm);

/* Around a write of values. That may be of one cell, beside which even a call would show. */
extern int hypre_ep_summary_was_asked_for;
#define hypre_EPIfSummarised(call)                                                                 \
    (__atomic_load_n(&hypre_ep_summary_was_asked_for, __ATOMIC_RELAXED) ? (call) : (void)0)
#define hypre_EPBeginWrite() hypre_EPIfSummarised(hypre_EPBeginTimedWrite())
#define hypre_EPEndWrite(comm) hypre_EPIfSummarised(hypre_EPEndTimedWrite(comm))

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* For the parts of hypre that cannot run on endpoints, or not on any communicator. */
#ifndef HYPRE_EP_ENDPOINTS_HOOKS_H
#define HYPRE_EP_ENDPOINTS_HOOKS_H

#include "_hypre_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

/* On an attached thread, raises an error that names `part`, and returns 1. */
HYPRE_Int hypre_EPRefuses(const char *part);

#define hypre_EPReturnIfAttached(part)                                                             \
    if (hypre_EPRefuses(part)) {                                                                   \
        return hypre_error_flag;                                                                   \
    }

/* For code that has no way to return an error: ends the job instead. */
void hypre_EPAbortIfAttached(const char *part);

/*
 * Raises an error if the calling thread may not use `comm`. Call it before asking for a rank or a
 * size. Returns 1 for an endpoint communicator on which nothing can be sent.
 */
HYPRE_Int hypre_EPCheckCommunicator(MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif

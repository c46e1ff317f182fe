/* SPDX-License-Identifier: Apache-2.0 OR MIT */
#ifndef HYPRE_EP_ENDPOINTS_GLOBALS_H
#define HYPRE_EP_ENDPOINTS_GLOBALS_H

#include "_hypre_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An endpoint's own copies of hypre's globals. */
typedef struct {
    hypre_Error error;
    hypre_Handle *handle;
    HYPRE_Int seed;
    HYPRE_Int grid_time_index;
    HYPRE_Int stream_sync;
    void *timing;
} hypre_EPGlobals;

/* NULL unless the calling thread is attached. */
extern __thread hypre_EPGlobals *hypre_ep_globals;

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/**
 * Where a solve's time goes. The totals add up over every span from Start to Stop.
 *
 * Thread safety: each call applies to the calling endpoint, or outside one to the process. While
 * the process's profile runs, only one thread that is not attached may be in hypre.
 */
#ifndef HYPRE_PROFILE_HEADER
#define HYPRE_PROFILE_HEADER

#include "HYPRE_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Times an endpoint's waits for messages. If `operations` is 1, it also times each operation. */
HYPRE_Int HYPRE_ProfileStart(HYPRE_Int operations);
HYPRE_Int HYPRE_ProfileStop(void);

/** Outside an endpoint this is 0: those waits are MPI's, and its profiling interface sees them. */
HYPRE_Int HYPRE_ProfileGetWaiting(double *seconds);

HYPRE_Int HYPRE_ProfileGetNumEntries(HYPRE_Int *count);

/**
 * The time of one operation on one multigrid level, without that of the operations inside it.
 * Outside a cycle the level is -1. On a GPU this is the host's time, not the kernels'.
 */
HYPRE_Int HYPRE_ProfileGetEntry(HYPRE_Int index, HYPRE_Int *level, const char **operation,
                                double *seconds);

#ifdef __cplusplus
}
#endif

#endif

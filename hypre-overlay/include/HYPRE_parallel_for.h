/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/**
 * Threads for the Struct loops: the application's own, or a built-in team. A hook comes before the
 * team, and the team before hypre's OpenMP. Results do not depend on which is used.
 *
 * Thread safety: both setters apply to the calling endpoint and last across Detach. Outside an
 * endpoint they apply to the process, whose values new endpoints inherit; no other thread may then
 * be in hypre, unless it is attached.
 */
#ifndef HYPRE_PARALLEL_FOR_HEADER
#define HYPRE_PARALLEL_FOR_HEADER

#include "HYPRE_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*HYPRE_LoopBody)(HYPRE_Int begin, HYPRE_Int end, void *data);

/**
 * Covers [0, count) with disjoint calls of `body`, in any order, on any threads or on one, and
 * returns when all are done. While it waits it must not run another endpoint's task.
 */
typedef void (*HYPRE_ParallelFor)(HYPRE_Int count, HYPRE_LoopBody body, void *data, void *context);

/** `width` is how many threads the hook is likely to use. NULL removes the hook. */
HYPRE_Int HYPRE_SetParallelFor(HYPRE_ParallelFor parallel_for, HYPRE_Int width, void *context);

/**
 * Sets the size of the built-in team, the caller included, in place of HYPRE_EP_TEAM_SIZE. The
 * threads that the team lacks start now, and inherit the calling thread's CPU affinity.
 */
HYPRE_Int HYPRE_SetTeamSize(HYPRE_Int size);

#ifdef __cplusplus
}
#endif

#endif

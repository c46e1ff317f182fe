/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/**
 * Endpoints let several threads of one process call hypre as if each were an MPI rank.
 *
 * Thread safety: Create and Destroy are called by one thread of each process. The other calls
 * may be made by any threads at once. Errors are printed to stderr and set hypre's error flag.
 */
#ifndef HYPRE_ENDPOINTS_HEADER
#define HYPRE_ENDPOINTS_HEADER

#include "HYPRE_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A handle, not an address. Once it is destroyed, every call that is given it fails. */
typedef struct hypre_Endpoints_struct *HYPRE_Endpoints;

/**
 * Makes `num_local` endpoints in this process. Collective over `parent`; `num_local` may differ
 * between processes, and ranks are numbered process by process. Initialises hypre if nobody has.
 *
 * Several endpoints in one of several processes need MPI_THREAD_MULTIPLE, or
 * MPI_THREAD_SERIALIZED with no MPI call of the application's while they run. Create and Destroy
 * count as such calls. At a lower level, only the thread that started MPI may call those two.
 */
HYPRE_Int HYPRE_EndpointsCreate(MPI_Comm parent, HYPRE_Int num_local, HYPRE_Endpoints *endpoints);

/**
 * Makes the calling thread endpoint `index` of this process, until Detach. All endpoints must run
 * at once. The endpoint keeps its error flag and settings, whichever thread attaches it next.
 *
 * `comm` is the same at every Attach, and is only for passing to hypre: plain MPI calls on it see
 * processes. Two endpoints of a process that give hypre the same plain communicator instead, such
 * as MPI_COMM_WORLD, both get an error.
 */
HYPRE_Int HYPRE_EndpointsAttach(HYPRE_Endpoints endpoints, HYPRE_Int index, MPI_Comm *comm);

/** Ends the calling thread's Attach. Also returns an error that the endpoint has yet to see. */
HYPRE_Int HYPRE_EndpointsDetach(HYPRE_Endpoints endpoints);

/** Gives the rank that hypre sees for endpoint `index` of this process. */
HYPRE_Int HYPRE_EndpointsGetRank(HYPRE_Endpoints endpoints, HYPRE_Int index, HYPRE_Int *rank);

/** Gives the number of endpoints in all processes. */
HYPRE_Int HYPRE_EndpointsGetSize(HYPRE_Endpoints endpoints, HYPRE_Int *size);

/**
 * Collective over the parent, before MPI_Finalize. If any endpoint is attached, it fails and frees
 * nothing. Afterwards, hypre's objects on the set's communicator may be destroyed, but not used.
 */
HYPRE_Int HYPRE_EndpointsDestroy(HYPRE_Endpoints endpoints);

#ifdef __cplusplus
}
#endif

#endif

// SPDX-License-Identifier: Apache-2.0 OR MIT
// An attached thread may give hypre a plain communicator, on which its whole process is one rank.
// So only one endpoint of the process can use it, and only on a thread that may call MPI.
#pragma once

#include "ep/endpoints/endpoint.hpp"

namespace hypre_ep {

enum class Use {
    query,     // asks about the communicator, or makes another from it
    rank_free, // communicates, whatever the caller believes its rank and the size to be
    by_rank,   // communicates with the ranks that the caller has been told of
};

// If not, the error flag is up, and the endpoint is to use its MPI_COMM_SELF from here on.
bool may_use_plain(Endpoint &endpoint, MPI_Comm comm, Use use);

// Ends the job if a communicator that an endpoint may use has no such rank.
void check_plain_peer(MPI_Comm comm, HYPRE_Int peer);

// Raises the error flag, and returns true, if another endpoint has come to share a communicator
// since this one last used it.
bool raise_pending_error(Endpoint &endpoint);

void forget_plain_communicators(const EndpointSet &set);

} // namespace hypre_ep

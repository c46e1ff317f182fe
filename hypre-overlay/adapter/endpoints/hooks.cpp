// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/endpoints/hooks.h"
#include "ep/endpoints/route.hpp"

using namespace hypre_ep;

HYPRE_Int hypre_EPRefuses(const char *part) {
    if (attached_endpoint == nullptr) {
        return 0;
    }
    // A Krylov loop would repeat the message at every iteration.
    if (std::exchange(attached_endpoint->last_refused, part) == part && hypre_error_flag != 0) {
        hypre_error(HYPRE_ERROR_GENERIC);
    } else {
        raise_error("%s cannot run on endpoints", part);
    }
    return 1;
}

void hypre_EPAbortIfAttached(const char *part) {
    if (attached_endpoint != nullptr) {
        abort_job("%s cannot run on endpoints", part);
    }
}

HYPRE_Int hypre_EPCheckCommunicator(MPI_Comm comm) {
    return route(comm, Use::rank_free).refused ? 1 : 0;
}

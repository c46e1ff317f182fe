// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/runtime/memory.hpp"

namespace hypre_ep {

// Most MPIs move a large message only inside their calls.
inline void poll_all(const Array<hypre_MPI_Request> &requests) {
    HYPRE_Int done = 0;
    if (!requests.empty()) {
        hypre_MPI_Testall(static_cast<HYPRE_Int>(requests.size()), requests.data(), &done,
                          hypre_MPI_STATUSES_IGNORE);
    }
}

inline void wait_for_all(const Array<hypre_MPI_Request> &requests) {
    if (!requests.empty()) {
        hypre_MPI_Waitall(static_cast<HYPRE_Int>(requests.size()), requests.data(),
                          hypre_MPI_STATUSES_IGNORE);
    }
}

} // namespace hypre_ep

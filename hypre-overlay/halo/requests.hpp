// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/runtime/memory.hpp"

namespace hypre_ep {

inline void wait_for_all(const Array<hypre_MPI_Request> &requests) {
    if (!requests.empty()) {
        hypre_MPI_Waitall(static_cast<HYPRE_Int>(requests.size()), requests.data(),
                          hypre_MPI_STATUSES_IGNORE);
    }
}

} // namespace hypre_ep

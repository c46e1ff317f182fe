// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/runtime/memory.hpp"

namespace hypre_ep {

inline void wait_for_all(const Array<MpiRequest> &requests) {
    if (!requests.empty()) {
        mpi::wait_all(requests.data(), static_cast<Int>(requests.size()));
    }
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// How an endpoint's requests and statuses fit into MPI's own types, which hypre stores.
#pragma once

#include "ep/endpoints/endpoint.hpp"
#include "ep/runtime/messages.hpp"

#include <cstdint>

namespace hypre_ep {

// Odd numbers in this range are no MPI's requests: Open MPI's are aligned pointers, and MPICH's
// are integers with high bits set.
constexpr uintptr_t first_handle = (1U << 16) + 1;
constexpr uintptr_t handles_end = 1U << 26;

inline hypre_MPI_Request handle_of(const Request &request) {
    const uintptr_t number = first_handle + 2 * request.id;
    if (number >= handles_end) {
        abort_job("an endpoint has %zu requests in flight, which is too many", request.id);
    }
    return (hypre_MPI_Request)number; // NOLINT(performance-no-int-to-ptr)
}

// Null unless `handle` is one of the calling endpoint's.
inline Request *request_of(hypre_MPI_Request handle) {
    const auto number = (uintptr_t)handle;
    if (attached_endpoint == nullptr || number < first_handle || number >= handles_end ||
        number % 2 == 0) {
        return nullptr;
    }
    return attached_endpoint->mailbox.request_with_id((number - first_handle) / 2);
}

// MPI hides a status's count, so the size goes into the error field, as a negative number.
#ifdef HYPRE_SEQUENTIAL
inline HYPRE_Int &size_field(hypre_MPI_Status &status) {
    return status.hypre_MPI_ERROR;
}
inline bool is_wanted(const hypre_MPI_Status *status) {
    return status != nullptr;
}
#else
inline int &size_field(hypre_MPI_Status &status) {
    return status.MPI_ERROR;
}
inline bool is_wanted(const hypre_MPI_Status *status) {
    return status != MPI_STATUS_IGNORE && status != MPI_STATUSES_IGNORE;
}
#endif

inline void fill_status(hypre_MPI_Status *status, const Envelope &envelope) {
    if (is_wanted(status)) {
        status->hypre_MPI_SOURCE = envelope.source;
        status->hypre_MPI_TAG = envelope.tag;
        size_field(*status) = -1 - envelope.bytes;
    }
}

// MPI leaves the error field alone, so a status that it is about to fill must not look like ours.
inline hypre_MPI_Status *for_stock(hypre_MPI_Status *statuses, HYPRE_Int count = 1) {
    for (HYPRE_Int i = 0; attached_endpoint != nullptr && is_wanted(statuses) && i < count; ++i) {
        size_field(statuses[i]) = hypre_MPI_SUCCESS;
    }
    return statuses;
}

} // namespace hypre_ep

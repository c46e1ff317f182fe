// SPDX-License-Identifier: Apache-2.0 OR MIT
// How an endpoint's requests, communicators, groups and statuses fit into MPI's own types, which
// hypre stores.
#pragma once

#include "ep/endpoints/endpoint.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {

// Odd numbers in this range are no MPI's handles: Open MPI's are aligned pointers, and MPICH's are
// integers with high bits set.
constexpr uintptr_t first_handle = (1U << 16) + 1;
constexpr uintptr_t handle_count = ((1U << 26) - first_handle) / 2;

template <class Handle>
bool is_endpoint_handle(Handle handle) {
    const uintptr_t offset = (uintptr_t)handle - first_handle;
    return offset % 2 == 0 && offset / 2 < handle_count;
}

template <class Handle>
Handle handle_with_number(uintptr_t number) {
    return (Handle)(first_handle + 2 * number); // NOLINT(performance-no-int-to-ptr)
}

// Counted for the whole process, so that one endpoint's handle means nothing to another.
inline std::atomic<uintptr_t> handles_made{0};

template <class Handle>
Handle new_handle() {
    return handle_with_number<Handle>(handles_made++ % handle_count);
}

#ifdef HYPRE_SEQUENTIAL
// Even, so that it is no handle of an endpoint's.
inline MPI_Comm new_serial_communicator() {
    return new_handle<MPI_Comm>() + 1;
}
#endif

template <class T, class Handle>
T *find_by_handle(const OwnedList<T> &objects, Handle handle) {
    T **found = std::find_if(objects.begin(), objects.end(),
                             [=](const T *object) { return object->handle == handle; });
    return found != objects.end() ? *found : nullptr;
}

// Far apart, so that a request that strays to another endpoint is not taken for one of its own.
inline uintptr_t new_first_request_number() {
    return handles_made++ * 8191 % handle_count;
}

inline hypre_MPI_Request handle_of(const Operation &operation) {
    if (operation.id >= handle_count) {
        abort_job("an endpoint has %zu requests in flight, which is too many", operation.id);
    }
    return handle_with_number<hypre_MPI_Request>(
        (attached_endpoint->first_request_number + operation.id) % handle_count);
}

// Null unless `handle` is one of the calling endpoint's.
inline Operation *operation_of(hypre_MPI_Request handle) {
    if (attached_endpoint == nullptr || !is_endpoint_handle(handle)) {
        return nullptr;
    }
    const uintptr_t number = ((uintptr_t)handle - first_handle) / 2;
    const uintptr_t first = attached_endpoint->first_request_number;
    return attached_endpoint->operations.with_id(number >= first ? number - first
                                                                 : number + handle_count - first);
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

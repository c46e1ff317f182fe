// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers that start, complete and free requests. A list may mix an endpoint's requests with
// MPI's own.
#include "ep/endpoints/route.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Request_free);
HYPRE_EP_STOCK_WRAPPER(Startall);
HYPRE_EP_STOCK_WRAPPER(Test);
HYPRE_EP_STOCK_WRAPPER(Testall);
HYPRE_EP_STOCK_WRAPPER(Wait);
HYPRE_EP_STOCK_WRAPPER(Waitall);
HYPRE_EP_STOCK_WRAPPER(Waitany);

namespace {

constexpr Envelope empty_status{0, hypre_MPI_ANY_SOURCE, hypre_MPI_ANY_TAG, 0};

bool is_null(hypre_MPI_Request handle) {
    return handle == hypre_MPI_REQUEST_NULL;
}

bool is_mpis(hypre_MPI_Request handle) {
    return !is_null(handle) && !is_endpoint_handle(handle);
}

// A solver's persistent requests can outlast its Attach. They then move nothing.
bool has_strays(HYPRE_Int count, const hypre_MPI_Request *handles) {
    if (std::none_of(handles, handles + count, [](hypre_MPI_Request handle) {
            return is_endpoint_handle(handle) && operation_of(handle) == nullptr;
        })) {
        return false;
    }
    if (!has_generic_error()) {
        raise_error("an endpoint's request was used by a thread that is not attached to it; call "
                    "HYPRE_EndpointsAttach first, and HYPRE_EndpointsDestroy last");
    }
    return true;
}

enum class Owner { mpi, endpoint, nobody };

// An endpoint keeps an empty list too: MPI may not allow this thread to call it.
Owner owner_of(HYPRE_Int count, const hypre_MPI_Request *handles) {
    if (!a_set_was_made.load(std::memory_order_relaxed)) {
        return Owner::mpi;
    }
    if (has_strays(count, handles)) {
        return Owner::nobody;
    }
    const hypre_MPI_Request *end = handles + count;
    return attached_endpoint == nullptr ||
                   (std::none_of(handles, end, is_endpoint_handle<hypre_MPI_Request>) &&
                    std::any_of(handles, end, is_mpis))
               ? Owner::mpi
               : Owner::endpoint;
}

int peer_of(hypre_MPI_Request handle) {
    const Operation *operation = operation_of(handle);
    return operation != nullptr ? operation->transfer.peer : other_processes;
}

// Frees nothing, since Testall must complete all of its requests or none.
bool is_complete(hypre_MPI_Request handle) {
    if (const Operation *operation = operation_of(handle)) {
        return attached_endpoint->operations.finished(*operation);
    }
    int complete = 1;
#ifndef HYPRE_SEQUENTIAL
    if (!is_null(handle)) {
        MPI_Request_get_status(handle, &complete, MPI_STATUS_IGNORE);
    }
#endif
    return complete != 0;
}

// For a request that is complete. Returns false if it was null or inactive.
bool retire(hypre_MPI_Request &handle, hypre_MPI_Status *status) {
    Operation *operation = operation_of(handle);
    if (operation == nullptr && !is_null(handle)) {
        HYPRE_Int index = 0;
        hypre_StockMPI_Waitany(1, &handle, &index, for_stock(status));
        return index == 0;
    }
    if (operation == nullptr || !operation->active) {
        fill_status(status, empty_status);
        return false;
    }
    fill_status(status, attached_endpoint->operations.complete(*operation));
    if (!operation->persistent) {
        hypre_MPI_Request_free(&handle);
    }
    return true;
}

HYPRE_Int retire_all(HYPRE_Int count, hypre_MPI_Request *handles, hypre_MPI_Status *statuses) {
    for (HYPRE_Int i = 0; i < count; ++i) {
        hypre_MPI_Status ignored;
        retire(handles[i], is_wanted(statuses) ? &statuses[i] : &ignored);
    }
    return hypre_MPI_SUCCESS;
}

} // namespace

HYPRE_Int hypre_MPI_Waitall(HYPRE_Int count, hypre_MPI_Request *array_of_requests,
                            hypre_MPI_Status *array_of_statuses) {
    if (const Owner owner = owner_of(count, array_of_requests); owner != Owner::endpoint) {
        return owner == Owner::nobody ? hypre_error_flag
                                      : hypre_StockMPI_Waitall(count, array_of_requests,
                                                               for_stock(array_of_statuses, count));
    }
    std::for_each(array_of_requests, array_of_requests + count, [](hypre_MPI_Request handle) {
        attached_endpoint->mailbox.wait_until(peer_of(handle), [=] { return is_complete(handle); });
    });
    return retire_all(count, array_of_requests, array_of_statuses);
}

HYPRE_Int hypre_MPI_Testall(HYPRE_Int count, hypre_MPI_Request *array_of_requests, HYPRE_Int *flag,
                            hypre_MPI_Status *array_of_statuses) {
    if (const Owner owner = owner_of(count, array_of_requests); owner != Owner::endpoint) {
        *flag = 1;
        return owner == Owner::nobody ? hypre_error_flag
                                      : hypre_StockMPI_Testall(count, array_of_requests, flag,
                                                               for_stock(array_of_statuses, count));
    }
    Mailbox &mailbox = attached_endpoint->mailbox;
    mailbox.progress();
    const hypre_MPI_Request *pending =
        std::find_if_not(array_of_requests, array_of_requests + count, is_complete);
    const bool complete = pending == array_of_requests + count;
    mailbox.note_poll(complete, complete ? any_endpoint : peer_of(*pending));
    *flag = complete ? 1 : 0;
    return complete ? retire_all(count, array_of_requests, array_of_statuses) : hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Waitany(HYPRE_Int count, hypre_MPI_Request *array_of_requests, HYPRE_Int *index,
                            hypre_MPI_Status *status) {
    *index = hypre_MPI_UNDEFINED;
    if (const Owner owner = owner_of(count, array_of_requests); owner != Owner::endpoint) {
        return owner == Owner::nobody
                   ? hypre_error_flag
                   : hypre_StockMPI_Waitany(count, array_of_requests, index, for_stock(status));
    }
    fill_status(status, empty_status);
    attached_endpoint->mailbox.wait_until(any_endpoint, [&] {
        bool all_inactive = true;
        for (HYPRE_Int i = 0; i < count; ++i) {
            if (!is_complete(array_of_requests[i])) {
                all_inactive = false;
            } else if (retire(array_of_requests[i], status)) {
                *index = i;
                return true;
            }
        }
        return all_inactive;
    });
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Wait(hypre_MPI_Request *request, hypre_MPI_Status *status) {
    return owner_of(1, request) == Owner::mpi ? hypre_StockMPI_Wait(request, for_stock(status))
                                              : hypre_MPI_Waitall(1, request, status);
}

HYPRE_Int hypre_MPI_Test(hypre_MPI_Request *request, HYPRE_Int *flag, hypre_MPI_Status *status) {
    return owner_of(1, request) == Owner::mpi
               ? hypre_StockMPI_Test(request, flag, for_stock(status))
               : hypre_MPI_Testall(1, request, flag, status);
}

HYPRE_Int hypre_MPI_Startall(HYPRE_Int count, hypre_MPI_Request *array_of_requests) {
    if (!a_set_was_made.load(std::memory_order_relaxed)) {
        return hypre_StockMPI_Startall(count, array_of_requests);
    }
    if (has_strays(count, array_of_requests)) {
        return hypre_error_flag;
    }
    // A null request is one that was refused.
    for (HYPRE_Int i = 0; i < count; ++i) {
        if (Operation *operation = operation_of(array_of_requests[i])) {
            attached_endpoint->operations.start(*operation);
        } else if (!is_null(array_of_requests[i])) {
            hypre_StockMPI_Startall(1, &array_of_requests[i]);
        }
    }
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Request_free(hypre_MPI_Request *request) {
    if (Operation *operation = operation_of(*request)) {
        attached_endpoint->operations.release(*operation);
    } else if (is_mpis(*request)) {
        return hypre_StockMPI_Request_free(request);
    }
    // A solver that is destroyed after Detach leaves its requests to HYPRE_EndpointsDestroy.
    *request = hypre_MPI_REQUEST_NULL;
    return hypre_MPI_SUCCESS;
}

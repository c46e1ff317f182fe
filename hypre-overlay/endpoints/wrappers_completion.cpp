// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers that complete requests. A list may mix an endpoint's requests with MPI's own.
#include "ep/endpoints/handles.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Test);
HYPRE_EP_STOCK_WRAPPER(Testall);
HYPRE_EP_STOCK_WRAPPER(Wait);
HYPRE_EP_STOCK_WRAPPER(Waitall);

namespace {

bool is_null(hypre_MPI_Request handle) {
    return handle == hypre_MPI_REQUEST_NULL;
}

// Leaves an empty list alone too: MPI may not allow this thread to call it.
bool is_for_stock(HYPRE_Int count, const hypre_MPI_Request *handles) {
    return attached_endpoint == nullptr || (std::none_of(handles, handles + count, request_of) &&
                                            !std::all_of(handles, handles + count, is_null));
}

// Frees nothing, since Testall must complete all of its requests or none.
bool is_complete(hypre_MPI_Request handle) {
    if (Request *request = request_of(handle)) {
        return attached_endpoint->mailbox.finished(*request);
    }
    int complete = 1;
#ifndef HYPRE_SEQUENTIAL
    if (!is_null(handle)) {
        MPI_Request_get_status(handle, &complete, MPI_STATUS_IGNORE);
    }
#endif
    return complete != 0;
}

HYPRE_Int retire(HYPRE_Int count, hypre_MPI_Request *handles, hypre_MPI_Status *statuses) {
    for (HYPRE_Int i = 0; i < count; ++i) {
        hypre_MPI_Status ignored;
        hypre_MPI_Status *status = is_wanted(statuses) ? &statuses[i] : &ignored;
        if (Request *request = request_of(handles[i])) {
            fill_status(status, request->envelope);
            attached_endpoint->mailbox.release(*request);
            handles[i] = hypre_MPI_REQUEST_NULL;
        } else if (is_null(handles[i])) {
            fill_status(status, {hypre_MPI_ANY_SOURCE, hypre_MPI_ANY_TAG, 0});
        } else {
            hypre_StockMPI_Wait(&handles[i], for_stock(status));
        }
    }
    return hypre_MPI_SUCCESS;
}

} // namespace

HYPRE_Int hypre_MPI_Waitall(HYPRE_Int count, hypre_MPI_Request *array_of_requests,
                            hypre_MPI_Status *array_of_statuses) {
    if (is_for_stock(count, array_of_requests)) {
        return hypre_StockMPI_Waitall(count, array_of_requests,
                                      for_stock(array_of_statuses, count));
    }
    for (HYPRE_Int i = 0; i < count; ++i) {
        attached_endpoint->mailbox.wait_until([&] { return is_complete(array_of_requests[i]); });
    }
    return retire(count, array_of_requests, array_of_statuses);
}

HYPRE_Int hypre_MPI_Testall(HYPRE_Int count, hypre_MPI_Request *array_of_requests, HYPRE_Int *flag,
                            hypre_MPI_Status *array_of_statuses) {
    if (is_for_stock(count, array_of_requests)) {
        return hypre_StockMPI_Testall(count, array_of_requests, flag,
                                      for_stock(array_of_statuses, count));
    }
    Mailbox &mailbox = attached_endpoint->mailbox;
    mailbox.progress();
    const bool complete = std::all_of(array_of_requests, array_of_requests + count, is_complete);
    mailbox.note_poll(complete);
    *flag = complete ? 1 : 0;
    return complete ? retire(count, array_of_requests, array_of_statuses) : hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Wait(hypre_MPI_Request *request, hypre_MPI_Status *status) {
    return is_for_stock(1, request) ? hypre_StockMPI_Wait(request, for_stock(status))
                                    : hypre_MPI_Waitall(1, request, status);
}

HYPRE_Int hypre_MPI_Test(hypre_MPI_Request *request, HYPRE_Int *flag, hypre_MPI_Status *status) {
    return is_for_stock(1, request) ? hypre_StockMPI_Test(request, flag, for_stock(status))
                                    : hypre_MPI_Testall(1, request, flag, status);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers that send, receive and probe.
#include "ep/endpoints/datatypes.hpp"
#include "ep/endpoints/handles.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Get_count);
HYPRE_EP_STOCK_WRAPPER(Iprobe);
HYPRE_EP_STOCK_WRAPPER(Irecv);
HYPRE_EP_STOCK_WRAPPER(Irsend);
HYPRE_EP_STOCK_WRAPPER(Isend);
HYPRE_EP_STOCK_WRAPPER(Probe);
HYPRE_EP_STOCK_WRAPPER(Recv);
HYPRE_EP_STOCK_WRAPPER(Send);

namespace {

bool is_plain(const Route &way) {
    return way.endpoint == nullptr && !way.refused;
}

int checked_peer(const Endpoint &endpoint, HYPRE_Int rank, bool may_be_any) {
    const int size = endpoint.set->network.size();
    if ((rank < 0 || rank >= size) && !(may_be_any && rank == hypre_MPI_ANY_SOURCE)) {
        abort_job("a message names rank %lld, but there are %d endpoints", wide(rank), size);
    }
    return static_cast<int>(rank);
}

// A refused call moves nothing, and leaves a request that is complete.
HYPRE_Int start_send(Endpoint *endpoint, void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype,
                     HYPRE_Int dest, HYPRE_Int tag, hypre_MPI_Request *request) {
    if (endpoint == nullptr) {
        *request = hypre_MPI_REQUEST_NULL;
        return hypre_error_flag;
    }
    *request = handle_of(endpoint->mailbox.send(buf, bytes_of(count, datatype),
                                                checked_peer(*endpoint, dest, false),
                                                static_cast<int>(tag)));
    return hypre_MPI_SUCCESS;
}

} // namespace

HYPRE_Int hypre_MPI_Isend(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int dest,
                          HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Request *request) {
    const Route way = route(comm);
    return is_plain(way) ? hypre_StockMPI_Isend(buf, count, datatype, dest, tag, comm, request)
                         : start_send(way.endpoint, buf, count, datatype, dest, tag, request);
}

HYPRE_Int hypre_MPI_Irsend(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int dest,
                           HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Request *request) {
    const Route way = route(comm);
    return is_plain(way) ? hypre_StockMPI_Irsend(buf, count, datatype, dest, tag, comm, request)
                         : start_send(way.endpoint, buf, count, datatype, dest, tag, request);
}

HYPRE_Int hypre_MPI_Irecv(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int source,
                          HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Request *request) {
    const Route way = route(comm);
    if (is_plain(way)) {
        return hypre_StockMPI_Irecv(buf, count, datatype, source, tag, comm, request);
    }
    if (way.refused) {
        *request = hypre_MPI_REQUEST_NULL;
        return hypre_error_flag;
    }
    *request = handle_of(way.endpoint->mailbox.receive(buf, bytes_of(count, datatype),
                                                       checked_peer(*way.endpoint, source, true),
                                                       static_cast<int>(tag)));
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Send(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int dest,
                         HYPRE_Int tag, hypre_MPI_Comm comm) {
    if (is_plain(route(comm))) {
        return hypre_StockMPI_Send(buf, count, datatype, dest, tag, comm);
    }
    hypre_MPI_Request request{};
    const HYPRE_Int error = hypre_MPI_Isend(buf, count, datatype, dest, tag, comm, &request);
    return error != 0 ? error : hypre_MPI_Waitall(1, &request, hypre_MPI_STATUSES_IGNORE);
}

HYPRE_Int hypre_MPI_Recv(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int source,
                         HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Status *status) {
    if (is_plain(route(comm))) {
        return hypre_StockMPI_Recv(buf, count, datatype, source, tag, comm, for_stock(status));
    }
    hypre_MPI_Request request{};
    const HYPRE_Int error = hypre_MPI_Irecv(buf, count, datatype, source, tag, comm, &request);
    return error != 0 ? error : hypre_MPI_Wait(&request, status);
}

HYPRE_Int hypre_MPI_Iprobe(HYPRE_Int source, HYPRE_Int tag, hypre_MPI_Comm comm, HYPRE_Int *flag,
                           hypre_MPI_Status *status) {
    const Route way = route(comm);
    if (is_plain(way)) {
        return hypre_StockMPI_Iprobe(source, tag, comm, flag, for_stock(status));
    }
    *flag = 0;
    if (way.refused) {
        return hypre_error_flag;
    }
    Mailbox &mailbox = way.endpoint->mailbox;
    mailbox.progress();
    if (const Envelope *envelope =
            mailbox.probe(checked_peer(*way.endpoint, source, true), static_cast<int>(tag))) {
        fill_status(status, *envelope);
        *flag = 1;
    }
    mailbox.note_poll(*flag != 0);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Probe(HYPRE_Int source, HYPRE_Int tag, hypre_MPI_Comm comm,
                          hypre_MPI_Status *status) {
    if (is_plain(route(comm))) {
        return hypre_StockMPI_Probe(source, tag, comm, for_stock(status));
    }
    HYPRE_Int found = 0;
    HYPRE_Int error = 0;
    while (found == 0 && error == 0) {
        error = hypre_MPI_Iprobe(source, tag, comm, &found, status);
    }
    return error;
}

HYPRE_Int hypre_MPI_Get_count(hypre_MPI_Status *status, hypre_MPI_Datatype datatype,
                              HYPRE_Int *count) {
    if (attached_endpoint == nullptr || size_field(*status) >= 0) {
        return hypre_StockMPI_Get_count(status, datatype, count);
    }
    const HYPRE_Int bytes = -1 - size_field(*status);
    const int item = bytes_of(1, datatype);
    *count = bytes % item == 0 ? bytes / item : hypre_MPI_UNDEFINED;
    return hypre_MPI_SUCCESS;
}

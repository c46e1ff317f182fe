// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers that send, receive and probe.
#include "ep/endpoints/route.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Get_count);
HYPRE_EP_STOCK_WRAPPER(Iprobe);
HYPRE_EP_STOCK_WRAPPER(Irecv);
HYPRE_EP_STOCK_WRAPPER(Irsend);
HYPRE_EP_STOCK_WRAPPER(Isend);
HYPRE_EP_STOCK_WRAPPER(Probe);
HYPRE_EP_STOCK_WRAPPER(Recv);
HYPRE_EP_STOCK_WRAPPER(Recv_init);
HYPRE_EP_STOCK_WRAPPER(Send);
HYPRE_EP_STOCK_WRAPPER(Send_init);

namespace {

Transfer describe(const Communicator &comm, Direction direction, const Data &data, HYPRE_Int peer,
                  HYPRE_Int tag) {
    if (peer == no_peer) {
        return {direction, data, from_nobody, any_endpoint};
    }
    const bool sends = direction == Direction::send;
    const bool from_any = !sends && peer == hypre_MPI_ANY_SOURCE;
    if (!from_any && (peer < 0 || peer >= comm.size)) {
        abort_job("a message names rank %lld, but there are %d endpoints", wide(peer), comm.size);
    }
    const auto rank = static_cast<int>(peer);
    return {direction,
            data,
            {comm.context, sends ? comm.rank : rank, static_cast<int>(tag),
             bytes_of(data.count, data.type)},
            from_any ? any_endpoint : comm.rank_in_set(rank)};
}

Route route_to(MPI_Comm comm, HYPRE_Int peer) {
    const Route way = route(comm);
    if (way.is_plain() && attached_endpoint != nullptr) {
        check_plain_peer(comm, peer);
    }
    return way;
}

// hypre reads counts and indices from what it receives, and finds none in zeros.
void receive_nothing(const Data &data) {
    if (is_basic(data.type) && !device::holds(data.buffer)) {
        std::fill_n(static_cast<char *>(data.buffer), bytes_of(data.count, data.type), 0);
    }
}

void clear_status(hypre_MPI_Status *status) {
    if (is_wanted(status)) {
        *status = {};
    }
}

enum class Start { now, at_startall };

// A refused call moves nothing, and leaves a request that is complete.
HYPRE_Int post(const Route &way, Direction direction, Start start, const Data &data, HYPRE_Int peer,
               HYPRE_Int tag, hypre_MPI_Request *request, const Scatter *scatter = nullptr) {
    if (way.ours == nullptr) {
        if (direction == Direction::receive && start == Start::now && scatter == nullptr) {
            receive_nothing(data);
        }
        *request = hypre_MPI_REQUEST_NULL;
        return hypre_error_flag;
    }
    Operations &operations = way.ours->endpoint->operations;
    Transfer transfer = describe(*way.ours, direction, data, peer, tag);
    transfer.scatter = scatter;
    Operation &operation = operations.prepare(transfer, start == Start::at_startall);
    if (start == Start::now) {
        operations.start(operation);
    }
    *request = handle_of(operation);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int post_and_wait(const Route &way, Direction direction, const Data &data, HYPRE_Int peer,
                        HYPRE_Int tag, hypre_MPI_Status *status) {
    hypre_MPI_Request request{};
    const HYPRE_Int error = post(way, direction, Start::now, data, peer, tag, &request);
    if (error != 0) {
        clear_status(status);
        return error;
    }
    return hypre_MPI_Waitall(1, &request, status);
}

} // namespace

bool hypre_ep::shares_process(MPI_Comm comm, HYPRE_Int rank) {
    const Communicator *ours = route(comm, Use::query).ours;
    return ours != nullptr &&
           ours->endpoint->set->network.is_local(ours->rank_in_set(static_cast<int>(rank)));
}

void hypre_ep::send_scattered(const Scatter &scatter, void *array, HYPRE_Int bytes, HYPRE_Int rank,
                              HYPRE_Int tag, MPI_Comm comm, hypre_MPI_Request *request) {
    post(route(comm), Direction::send, Start::now, {array, bytes, hypre_MPI_BYTE}, rank, tag,
         request, &scatter);
}

void hypre_ep::receive_scattered(const Scatter &scatter, void *array, HYPRE_Int bytes,
                                 HYPRE_Int rank, HYPRE_Int tag, MPI_Comm comm,
                                 hypre_MPI_Request *request) {
    post(route(comm), Direction::receive, Start::now, {array, bytes, hypre_MPI_BYTE}, rank, tag,
         request, &scatter);
}

HYPRE_Int hypre_MPI_Isend(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int dest,
                          HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Request *request) {
    const Route way = route_to(comm, dest);
    return way.is_plain()
               ? hypre_StockMPI_Isend(buf, count, datatype, dest, tag, comm, request)
               : post(way, Direction::send, Start::now, {buf, count, datatype}, dest, tag, request);
}

HYPRE_Int hypre_MPI_Irsend(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int dest,
                           HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Request *request) {
    return route(comm).is_plain()
               ? hypre_StockMPI_Irsend(buf, count, datatype, dest, tag, comm, request)
               : hypre_MPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

HYPRE_Int hypre_MPI_Irecv(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int source,
                          HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Request *request) {
    const Route way = route_to(comm, source);
    return way.is_plain() ? hypre_StockMPI_Irecv(buf, count, datatype, source, tag, comm, request)
                          : post(way, Direction::receive, Start::now, {buf, count, datatype},
                                 source, tag, request);
}

HYPRE_Int hypre_MPI_Send_init(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype,
                              HYPRE_Int dest, HYPRE_Int tag, hypre_MPI_Comm comm,
                              hypre_MPI_Request *request) {
    const Route way = route_to(comm, dest);
    return way.is_plain() ? hypre_StockMPI_Send_init(buf, count, datatype, dest, tag, comm, request)
                          : post(way, Direction::send, Start::at_startall, {buf, count, datatype},
                                 dest, tag, request);
}

HYPRE_Int hypre_MPI_Recv_init(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype,
                              HYPRE_Int dest, HYPRE_Int tag, hypre_MPI_Comm comm,
                              hypre_MPI_Request *request) {
    const Route way = route_to(comm, dest);
    return way.is_plain() ? hypre_StockMPI_Recv_init(buf, count, datatype, dest, tag, comm, request)
                          : post(way, Direction::receive, Start::at_startall,
                                 {buf, count, datatype}, dest, tag, request);
}

HYPRE_Int hypre_MPI_Send(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int dest,
                         HYPRE_Int tag, hypre_MPI_Comm comm) {
    const Route way = route_to(comm, dest);
    return way.is_plain() ? hypre_StockMPI_Send(buf, count, datatype, dest, tag, comm)
                          : post_and_wait(way, Direction::send, {buf, count, datatype}, dest, tag,
                                          hypre_MPI_STATUSES_IGNORE);
}

HYPRE_Int hypre_MPI_Recv(void *buf, HYPRE_Int count, hypre_MPI_Datatype datatype, HYPRE_Int source,
                         HYPRE_Int tag, hypre_MPI_Comm comm, hypre_MPI_Status *status) {
    const Route way = route_to(comm, source);
    return way.is_plain()
               ? hypre_StockMPI_Recv(buf, count, datatype, source, tag, comm, for_stock(status))
               : post_and_wait(way, Direction::receive, {buf, count, datatype}, source, tag,
                               status);
}

HYPRE_Int hypre_MPI_Iprobe(HYPRE_Int source, HYPRE_Int tag, hypre_MPI_Comm comm, HYPRE_Int *flag,
                           hypre_MPI_Status *status) {
    const Route way = route(comm);
    if (way.is_plain()) {
        return hypre_StockMPI_Iprobe(source, tag, comm, flag, for_stock(status));
    }
    *flag = 0;
    if (way.refused) {
        clear_status(status);
        return hypre_error_flag;
    }
    const Transfer wanted =
        describe(*way.ours, Direction::receive, {nullptr, 0, hypre_MPI_BYTE}, source, tag);
    Mailbox &mailbox = way.ours->endpoint->mailbox;
    mailbox.progress();
    if (const Envelope *found = source == no_peer ? &from_nobody : mailbox.probe(wanted.envelope)) {
        fill_status(status, *found);
        *flag = 1;
    }
    mailbox.note_poll(*flag != 0, wanted.peer);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Probe(HYPRE_Int source, HYPRE_Int tag, hypre_MPI_Comm comm,
                          hypre_MPI_Status *status) {
    if (route(comm).is_plain()) {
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
    *count = item == 0 ? 0 : bytes % item == 0 ? bytes / item : hypre_MPI_UNDEFINED;
    return hypre_MPI_SUCCESS;
}

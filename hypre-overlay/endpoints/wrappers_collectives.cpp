// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers that concern a whole communicator.
#include "ep/endpoints/collectives.hpp"
#include "ep/endpoints/datatypes.hpp"
#include "ep/runtime/messages.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Allgather);
HYPRE_EP_STOCK_WRAPPER(Allgatherv);
HYPRE_EP_STOCK_WRAPPER(Allreduce);
HYPRE_EP_STOCK_WRAPPER(Barrier);
HYPRE_EP_STOCK_WRAPPER(Bcast);
HYPRE_EP_STOCK_WRAPPER(Comm_rank);
HYPRE_EP_STOCK_WRAPPER(Comm_size);
HYPRE_EP_STOCK_WRAPPER(Gather);

namespace {

int checked_root(const Endpoint &endpoint, HYPRE_Int root) {
    if (root < 0 || root >= endpoint.set->network.size()) {
        abort_job("a collective names root %lld, but there are %d endpoints", wide(root),
                  endpoint.set->network.size());
    }
    return static_cast<int>(root);
}

// hypre never passes MPI_IN_PLACE itself, but its wrappers are public.
bool is_in_place([[maybe_unused]] const void *sendbuf) {
#ifdef HYPRE_SEQUENTIAL
    return false;
#else
    return sendbuf == MPI_IN_PLACE;
#endif
}

HYPRE_Int gather_on(Endpoint &endpoint, const Gather &arguments) {
    if (is_in_place(arguments.send)) {
        abort_job("endpoints do not support MPI_IN_PLACE in a gather");
    }
    gather(endpoint, arguments);
    return hypre_MPI_SUCCESS;
}

} // namespace

HYPRE_Int hypre_MPI_Comm_rank(hypre_MPI_Comm comm, HYPRE_Int *rank) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return hypre_StockMPI_Comm_rank(way.comm, rank);
    }
    *rank = way.endpoint->mailbox.rank();
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Comm_size(hypre_MPI_Comm comm, HYPRE_Int *size) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return hypre_StockMPI_Comm_size(way.comm, size);
    }
    *size = way.endpoint->set->network.size();
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Barrier(hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return hypre_StockMPI_Barrier(way.comm);
    }
    HYPRE_Int token = 0;
    allreduce(*way.endpoint, &token, &token, 1, HYPRE_MPI_INT, hypre_MPI_SUM);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Allreduce(void *sendbuf, void *recvbuf, HYPRE_Int count,
                              hypre_MPI_Datatype datatype, hypre_MPI_Op op, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return hypre_StockMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, way.comm);
    }
    allreduce(*way.endpoint, is_in_place(sendbuf) ? recvbuf : sendbuf, recvbuf,
              static_cast<int>(count), datatype, op);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Bcast(void *buffer, HYPRE_Int count, hypre_MPI_Datatype datatype,
                          HYPRE_Int root, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return hypre_StockMPI_Bcast(buffer, count, datatype, way.refused ? 0 : root, way.comm);
    }
    broadcast(*way.endpoint, buffer, bytes_of(count, datatype), checked_root(*way.endpoint, root));
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Gather(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                           void *recvbuf, HYPRE_Int recvcount, hypre_MPI_Datatype recvtype,
                           HYPRE_Int root, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return way.refused ? hypre_error_flag
                           : hypre_StockMPI_Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount,
                                                   recvtype, root, comm);
    }
    return gather_on(*way.endpoint, {sendbuf, bytes_of(sendcount, sendtype), recvbuf,
                                     checked_root(*way.endpoint, root)});
}

HYPRE_Int hypre_MPI_Allgather(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                              void *recvbuf, HYPRE_Int recvcount, hypre_MPI_Datatype recvtype,
                              hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return hypre_StockMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype,
                                        way.comm);
    }
    return gather_on(*way.endpoint, {sendbuf, bytes_of(recvcount, recvtype), recvbuf, every_rank});
}

HYPRE_Int hypre_MPI_Allgatherv(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                               void *recvbuf, HYPRE_Int *recvcounts, HYPRE_Int *displs,
                               hypre_MPI_Datatype recvtype, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.endpoint == nullptr) {
        return hypre_StockMPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs,
                                         recvtype, way.comm);
    }
    return gather_on(*way.endpoint,
                     {sendbuf, 0, recvbuf, every_rank, recvcounts, displs, bytes_of(1, recvtype)});
}

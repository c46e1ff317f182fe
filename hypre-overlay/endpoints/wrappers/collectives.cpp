// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers of collectives.
#include "ep/endpoints/collectives/collectives.hpp"
#include "ep/endpoints/route.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Allgather);
HYPRE_EP_STOCK_WRAPPER(Allgatherv);
HYPRE_EP_STOCK_WRAPPER(Allreduce);
HYPRE_EP_STOCK_WRAPPER(Alltoall);
HYPRE_EP_STOCK_WRAPPER(Barrier);
HYPRE_EP_STOCK_WRAPPER(Bcast);
HYPRE_EP_STOCK_WRAPPER(Gather);
HYPRE_EP_STOCK_WRAPPER(Gatherv);
HYPRE_EP_STOCK_WRAPPER(Reduce);
HYPRE_EP_STOCK_WRAPPER(Scan);
HYPRE_EP_STOCK_WRAPPER(Scatter);
HYPRE_EP_STOCK_WRAPPER(Scatterv);

namespace {

int checked_root(const Communicator &comm, HYPRE_Int root) {
    if (root < 0 || root >= comm.size) {
        abort_job("a collective names root %lld, but there are %d endpoints", wide(root),
                  comm.size);
    }
    return static_cast<int>(root);
}

// hypre never passes MPI_IN_PLACE itself, but its wrappers are public.
bool is_in_place([[maybe_unused]] const void *buffer) {
#ifdef HYPRE_SEQUENTIAL
    return false;
#else
    return buffer == MPI_IN_PLACE; // NOLINT(performance-no-int-to-ptr)
#endif
}

Data operand(void *sendbuf, void *recvbuf, HYPRE_Int count, hypre_MPI_Datatype datatype) {
    return {is_in_place(sendbuf) ? recvbuf : sendbuf, count, datatype};
}

HYPRE_Int gather_on(Communicator &comm, const Data &mine, const Parts &all, int root) {
    gather(comm, is_in_place(mine.buffer) ? all.of(comm.rank) : mine, all, root);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int scatter_on(Communicator &comm, const Parts &all, const Data &mine, HYPRE_Int root) {
    scatter(comm, all, is_in_place(mine.buffer) ? nullptr : &mine, checked_root(comm, root));
    return hypre_MPI_SUCCESS;
}

} // namespace

HYPRE_Int hypre_MPI_Barrier(hypre_MPI_Comm comm) {
    const Route way = route(comm, Use::rank_free);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Barrier(way.comm);
    }
    int token = 0;
    allreduce(*way.ours, {&token, 1, c_int}, &token, hypre_MPI_SUM);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Allreduce(void *sendbuf, void *recvbuf, HYPRE_Int count,
                              hypre_MPI_Datatype datatype, hypre_MPI_Op op, hypre_MPI_Comm comm) {
    const Route way = route(comm, Use::rank_free);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, way.comm);
    }
    allreduce(*way.ours, operand(sendbuf, recvbuf, count, datatype), recvbuf, op);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Reduce(void *sendbuf, void *recvbuf, HYPRE_Int count,
                           hypre_MPI_Datatype datatype, hypre_MPI_Op op, HYPRE_Int root,
                           hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Reduce(sendbuf, recvbuf, count, datatype, op, way.stock_root(root),
                                     way.comm);
    }
    reduce(*way.ours, operand(sendbuf, recvbuf, count, datatype), recvbuf, op,
           checked_root(*way.ours, root));
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Scan(void *sendbuf, void *recvbuf, HYPRE_Int count, hypre_MPI_Datatype datatype,
                         hypre_MPI_Op op, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Scan(sendbuf, recvbuf, count, datatype, op, way.comm);
    }
    scan(*way.ours, operand(sendbuf, recvbuf, count, datatype), recvbuf, op);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Bcast(void *buffer, HYPRE_Int count, hypre_MPI_Datatype datatype,
                          HYPRE_Int root, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Bcast(buffer, count, datatype, way.stock_root(root), way.comm);
    }
    broadcast(*way.ours, {buffer, count, datatype}, checked_root(*way.ours, root));
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Gather(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                           void *recvbuf, HYPRE_Int recvcount, hypre_MPI_Datatype recvtype,
                           HYPRE_Int root, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype,
                                     way.stock_root(root), way.comm);
    }
    return gather_on(*way.ours, {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype},
                     checked_root(*way.ours, root));
}

HYPRE_Int hypre_MPI_Gatherv(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                            void *recvbuf, HYPRE_Int *recvcounts, HYPRE_Int *displs,
                            hypre_MPI_Datatype recvtype, HYPRE_Int root, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs,
                                      recvtype, way.stock_root(root), way.comm);
    }
    return gather_on(*way.ours, {sendbuf, sendcount, sendtype},
                     {recvbuf, 0, recvtype, recvcounts, displs}, checked_root(*way.ours, root));
}

HYPRE_Int hypre_MPI_Allgather(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                              void *recvbuf, HYPRE_Int recvcount, hypre_MPI_Datatype recvtype,
                              hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype,
                                        way.comm);
    }
    return gather_on(*way.ours, {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype},
                     every_rank);
}

HYPRE_Int hypre_MPI_Allgatherv(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                               void *recvbuf, HYPRE_Int *recvcounts, HYPRE_Int *displs,
                               hypre_MPI_Datatype recvtype, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs,
                                         recvtype, way.comm);
    }
    return gather_on(*way.ours, {sendbuf, sendcount, sendtype},
                     {recvbuf, 0, recvtype, recvcounts, displs}, every_rank);
}

HYPRE_Int hypre_MPI_Scatter(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                            void *recvbuf, HYPRE_Int recvcount, hypre_MPI_Datatype recvtype,
                            HYPRE_Int root, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype,
                                      way.stock_root(root), way.comm);
    }
    return scatter_on(*way.ours, {sendbuf, sendcount, sendtype}, {recvbuf, recvcount, recvtype},
                      root);
}

HYPRE_Int hypre_MPI_Scatterv(void *sendbuf, HYPRE_Int *sendcounts, HYPRE_Int *displs,
                             hypre_MPI_Datatype sendtype, void *recvbuf, HYPRE_Int recvcount,
                             hypre_MPI_Datatype recvtype, HYPRE_Int root, hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Scatterv(sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount,
                                       recvtype, way.stock_root(root), way.comm);
    }
    return scatter_on(*way.ours, {sendbuf, 0, sendtype, sendcounts, displs},
                      {recvbuf, recvcount, recvtype}, root);
}

HYPRE_Int hypre_MPI_Alltoall(void *sendbuf, HYPRE_Int sendcount, hypre_MPI_Datatype sendtype,
                             void *recvbuf, HYPRE_Int recvcount, hypre_MPI_Datatype recvtype,
                             hypre_MPI_Comm comm) {
    const Route way = route(comm);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype,
                                       way.comm);
    }
    const Parts received{recvbuf, recvcount, recvtype};
    all_to_all(*way.ours, is_in_place(sendbuf) ? received : Parts{sendbuf, sendcount, sendtype},
               received);
    return hypre_MPI_SUCCESS;
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers that no Struct solver reaches. On an endpoint communicator MPI would see processes
// and give a wrong answer, so they end the job instead. On any other they are stock's.
#include "ep/endpoints/handles.hpp"

using namespace hypre_ep;

namespace {

void refuse_if(bool is_for_endpoints, const char *wrapper) {
    if (is_for_endpoints) {
        abort_job("%s is not supported on endpoints; only the Struct solvers run on them", wrapper);
    }
}

bool is_endpoints(MPI_Comm comm) {
    const Route way = route(comm);
    return way.endpoint != nullptr || way.refused;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define UNSUPPORTED(name, condition, parameters, arguments)                                        \
    HYPRE_EP_STOCK_WRAPPER(name);                                                                  \
    HYPRE_Int hypre_MPI_##name parameters {                                                        \
        refuse_if(condition, __func__);                                                            \
        return hypre_StockMPI_##name arguments;                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

using Int = HYPRE_Int;
using Type = hypre_MPI_Datatype;
using Comm = hypre_MPI_Comm;

// clang-format off
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
UNSUPPORTED(Alltoall, is_endpoints(comm),
    (void *in, Int in_count, Type in_type, void *out, Int out_count, Type out_type, Comm comm),
    (in, in_count, in_type, out, out_count, out_type, comm))
UNSUPPORTED(Gatherv, is_endpoints(comm),
    (void *in, Int in_count, Type in_type, void *out, Int *counts, Int *places, Type out_type, Int root, Comm comm),
    (in, in_count, in_type, out, counts, places, out_type, root, comm))
UNSUPPORTED(Scatter, is_endpoints(comm),
    (void *in, Int in_count, Type in_type, void *out, Int out_count, Type out_type, Int root, Comm comm),
    (in, in_count, in_type, out, out_count, out_type, root, comm))
UNSUPPORTED(Scatterv, is_endpoints(comm),
    (void *in, Int *counts, Int *places, Type in_type, void *out, Int out_count, Type out_type, Int root, Comm comm),
    (in, counts, places, in_type, out, out_count, out_type, root, comm))
UNSUPPORTED(Reduce, is_endpoints(comm),
    (void *in, void *out, Int count, Type type, hypre_MPI_Op op, Int root, Comm comm),
    (in, out, count, type, op, root, comm))
UNSUPPORTED(Scan, is_endpoints(comm),
    (void *in, void *out, Int count, Type type, hypre_MPI_Op op, Comm comm),
    (in, out, count, type, op, comm))

UNSUPPORTED(Comm_create, is_endpoints(comm), (Comm comm, hypre_MPI_Group group, Comm *made), (comm, group, made))
UNSUPPORTED(Comm_dup, is_endpoints(comm), (Comm comm, Comm *made), (comm, made))
UNSUPPORTED(Comm_free, is_endpoints(*comm), (Comm *comm), (comm))
UNSUPPORTED(Comm_group, is_endpoints(comm), (Comm comm, hypre_MPI_Group *group), (comm, group))
UNSUPPORTED(Comm_split, is_endpoints(comm), (Comm comm, Int colour, Int key, Comm *made), (comm, colour, key, made))
#if defined(HYPRE_USING_GPU) || (defined(HYPRE_USING_DEVICE_OPENMP) && !defined(HYPRE_SEQUENTIAL))
UNSUPPORTED(Comm_split_type, is_endpoints(comm),
    (Comm comm, Int kind, Int key, hypre_MPI_Info info, Comm *made),
    (comm, kind, key, info, made))
#endif

UNSUPPORTED(Send_init, is_endpoints(comm),
    (void *data, Int count, Type type, Int peer, Int tag, Comm comm, hypre_MPI_Request *request),
    (data, count, type, peer, tag, comm, request))
UNSUPPORTED(Recv_init, is_endpoints(comm),
    (void *data, Int count, Type type, Int peer, Int tag, Comm comm, hypre_MPI_Request *request),
    (data, count, type, peer, tag, comm, request))
UNSUPPORTED(Request_free, request_of(*request) != nullptr, (hypre_MPI_Request *request), (request))
UNSUPPORTED(Waitany, attached_endpoint != nullptr && std::any_of(requests, requests + count, request_of),
    (Int count, hypre_MPI_Request *requests, Int *index, hypre_MPI_Status *status),
    (count, requests, index, for_stock(status)))
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// clang-format on

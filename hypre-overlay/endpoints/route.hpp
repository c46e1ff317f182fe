// SPDX-License-Identifier: Apache-2.0 OR MIT
// How a communicator leads a wrapper to an endpoint, or to stock's code.
#pragma once

#include "ep/endpoints/handles.hpp"
#include "ep/endpoints/plain_communicators.hpp"
#include "ep/endpoints/registry.hpp"

namespace hypre_ep {

struct Route {
    Communicator *ours; // null: the call goes to stock's wrapper, with `comm`
    MPI_Comm comm;
    bool refused; // an endpoint communicator on a thread that is not attached to it, or destroyed

    bool is_plain() const { return ours == nullptr && !refused; }
    HYPRE_Int stock_root(HYPRE_Int root) const { return refused ? 0 : root; }
};

Route route_any_other(MPI_Comm comm, Use use);

// A refused collective runs on MPI_COMM_SELF: with the error flag up, the caller then returns
// instead of hanging.
inline Route route(MPI_Comm comm, Use use = Use::by_rank) {
    if (!a_set_was_made.load(std::memory_order_relaxed)) {
        return {nullptr, comm, false};
    }
    if (attached_endpoint != nullptr && attached_endpoint->whole.handle == comm) {
        return {&attached_endpoint->whole, comm, false};
    }
    return route_any_other(comm, use);
}

inline bool is_endpoint_communicator(MPI_Comm comm) {
    return is_endpoint_handle(comm) || find_set_communicator(comm) != nullptr;
}

// Declares stock's wrapper under the name that stock_names.h gives it.
#define HYPRE_EP_STOCK_WRAPPER(name) extern "C" decltype(hypre_MPI_##name) hypre_StockMPI_##name

} // namespace hypre_ep

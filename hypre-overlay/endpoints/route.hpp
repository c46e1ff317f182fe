// SPDX-License-Identifier: Apache-2.0 OR MIT
// How a communicator leads a wrapper to an endpoint, or to stock's code.
#pragma once

#include "ep/endpoints/handles.hpp"

namespace hypre_ep {

// The communicators of the sets between their Create and their Destroy.
inline std::atomic<int> live_set_count{0};
void add_live_set(MPI_Comm comm);
void remove_live_set(MPI_Comm comm);

struct Route {
    Communicator *ours; // null: the call goes to stock's wrapper, with `comm`
    MPI_Comm comm;
    bool refused; // an endpoint communicator on a thread that is not attached to it

    bool is_plain() const { return ours == nullptr && !refused; }
    HYPRE_Int stock_root(HYPRE_Int root) const { return refused ? 0 : root; }
};

Route route_any_other(MPI_Comm comm);

// A refused collective runs on MPI_COMM_SELF: with the error flag up, the caller then returns
// instead of hanging.
inline Route route(MPI_Comm comm) {
    if (live_set_count.load(std::memory_order_relaxed) == 0) {
        return {nullptr, comm, false};
    }
    if (attached_endpoint != nullptr && attached_endpoint->whole.handle == comm) {
        return {&attached_endpoint->whole, comm, false};
    }
    return route_any_other(comm);
}

// Declares stock's wrapper under the name that stock_names.h gives it.
#define HYPRE_EP_STOCK_WRAPPER(name) extern "C" decltype(hypre_MPI_##name) hypre_StockMPI_##name

} // namespace hypre_ep

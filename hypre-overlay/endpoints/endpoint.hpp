// SPDX-License-Identifier: Apache-2.0 OR MIT
// An endpoint, the set that it belongs to, and how a communicator leads to it.
#pragma once

#include "ep/endpoints/mailbox.hpp"
#include "ep/include/HYPRE_endpoints.h"
#include "ep/runtime/context.hpp"

namespace hypre_ep {

using EndpointSet = hypre_Endpoints_struct;

struct Endpoint {
    Context context;
    EndpointSet *set = nullptr;
    int index = 0;
    std::atomic<bool> attached{false};

    // The number of collectives that this endpoint has entered, and its arguments to the last.
    char padding_before[cache_line]{};
    std::atomic<unsigned> collectives_entered{0};
    const void *arguments = nullptr;
    char padding_after[cache_line]{};

    Mailbox mailbox;
};

} // namespace hypre_ep

struct hypre_Endpoints_struct {
    hypre_ep::Network network;
    hypre_ep::Array<hypre_ep::Endpoint *> endpoints;
    hypre_ep::Array<hypre_ep::Mailbox *> mailboxes;
    hypre_Endpoints_struct *next_live = nullptr;
    std::atomic<bool> misuse_reported{false};

    // Used by endpoint 0, which does each collective's work for the process.
    hypre_ep::Array<char> collective_bytes;
    hypre_ep::Array<int> collective_layout;

    char padding[hypre_ep::cache_line]{};
    std::atomic<unsigned> collectives_done{0};
};

namespace hypre_ep {

inline __thread Endpoint *attached_endpoint = nullptr;

// The sets between their Create and their Destroy.
inline std::atomic<EndpointSet *> live_sets{nullptr};
void add_live_set(EndpointSet &set);
void remove_live_set(EndpointSet &set);

// Raises an error if `comm` is a live set's.
bool is_foreign_endpoint_comm(MPI_Comm comm);

struct Route {
    Endpoint *endpoint; // null: the call goes to stock's wrapper, with `comm`
    MPI_Comm comm;
    bool refused; // an endpoint communicator on a thread that is not attached to it
};

// A refused collective runs on MPI_COMM_SELF: with the error flag up, the caller then returns
// instead of hanging.
inline Route route(MPI_Comm comm) {
    Endpoint *endpoint = attached_endpoint;
    if (endpoint != nullptr && endpoint->set->network.comm() == comm) {
        return {endpoint, comm, false};
    }
    if (live_sets.load(std::memory_order_relaxed) != nullptr && is_foreign_endpoint_comm(comm)) {
        return {nullptr, hypre_MPI_COMM_SELF, true};
    }
    return {nullptr, comm, false};
}

// Declares stock's wrapper under the name that stock_names.h gives it.
#define HYPRE_EP_STOCK_WRAPPER(name) extern "C" decltype(hypre_MPI_##name) hypre_StockMPI_##name

} // namespace hypre_ep

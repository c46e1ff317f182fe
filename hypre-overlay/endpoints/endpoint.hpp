// SPDX-License-Identifier: Apache-2.0 OR MIT
// An endpoint, and the set that it belongs to.
#pragma once

#include "ep/endpoints/collectives/communicator.hpp"
#include "ep/endpoints/context.hpp"
#include "ep/endpoints/messages/operation.hpp"
#include "ep/include/HYPRE_endpoints.h"

namespace hypre_ep {

struct EndpointSet;

enum class Presence { never_attached, attached, detached };

struct Endpoint {
    EndpointContext context;
    EndpointSet *set = nullptr;
    int index = 0;
    int gpu = device::no_device;
    std::atomic<Presence> presence{Presence::never_attached};
    std::atomic<uint64_t> attach_count{0};

    Communicator whole;
    Communicator self; // threads may not share MPI_COMM_SELF, and BoomerAMG uses it
    OwnedList<Communicator> communicators;
    OwnedList<Group> groups;
    int next_context = 0;
    uintptr_t first_request_number = 0;
    const char *last_refused = nullptr;

    // Its mistakes with plain communicators.
    Array<uint64_t> lost_claims;
    bool lost_world = false; // for the thread level
    bool told_of_thread_level = false;
    bool misuses_communicator = false;         // during this Attach
    std::atomic<bool> error_is_pending{false}; // only its own thread may raise its flag

    // Kept between collectives, so that those of a solve allocate nothing.
    Array<char> own_values;
    Array<char> other_values;
    Array<char> combined_values;
    Array<Request *> collective_sends;

    Mailbox mailbox;
    Operations operations{mailbox};
};

struct EndpointSet {
    HYPRE_Endpoints handle = nullptr;
    bool is_closing = false; // Destroy is asking the other processes
    Network network;
    OwnedList<Endpoint> endpoints;
    Array<Mailbox *> mailboxes;
};

inline __thread Endpoint *attached_endpoint = nullptr;

inline bool has_generic_error() {
    return (hypre_error_flag & HYPRE_ERROR_GENERIC) != 0;
}

} // namespace hypre_ep

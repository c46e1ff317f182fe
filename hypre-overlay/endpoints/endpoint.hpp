// SPDX-License-Identifier: Apache-2.0 OR MIT
// An endpoint, and the set that it belongs to.
#pragma once

#include "ep/endpoints/communicator.hpp"
#include "ep/endpoints/operation.hpp"
#include "ep/include/HYPRE_endpoints.h"
#include "ep/runtime/context.hpp"

namespace hypre_ep {

using EndpointSet = hypre_Endpoints_struct;

enum class Presence { never_attached, attached, detached };

struct Endpoint {
    ~Endpoint() {
        std::for_each(communicators.begin(), communicators.end(), destroy<Communicator>);
        std::for_each(groups.begin(), groups.end(), destroy<Group>);
    }

    Context context;
    EndpointSet *set = nullptr;
    int index = 0;
    int gpu = device::no_device;
    std::atomic<Presence> presence{Presence::never_attached};

    Communicator whole;
    Communicator self; // threads may not share MPI_COMM_SELF, and BoomerAMG uses it
    Array<Communicator *> communicators;
    Array<Group *> groups;
    int next_context = 0;
    uintptr_t first_request_number = 0;
    const char *last_refused = nullptr;

    // Kept between collectives, so that those of a solve allocate nothing.
    Array<char> own_values;
    Array<char> other_values;
    Array<char> combined_values;
    Array<Request *> collective_sends;

    Mailbox mailbox;
    Operations operations{mailbox};
};

inline __thread Endpoint *attached_endpoint = nullptr;

} // namespace hypre_ep

struct hypre_Endpoints_struct {
    hypre_ep::Network network;
    hypre_ep::Array<hypre_ep::Endpoint *> endpoints;
    hypre_ep::Array<hypre_ep::Mailbox *> mailboxes;
};

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/endpoint.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {
namespace {

pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;

} // namespace

void add_live_set(EndpointSet &set) {
    const Lock lock(&list_lock);
    set.next_live = live_sets.exchange(&set);
}

void remove_live_set(EndpointSet &set) {
    const Lock lock(&list_lock);
    EndpointSet *previous = live_sets.load();
    if (previous == &set) {
        live_sets.store(set.next_live);
        return;
    }
    while (previous->next_live != &set) {
        previous = previous->next_live;
    }
    previous->next_live = set.next_live;
}

bool is_foreign_endpoint_comm(MPI_Comm comm) {
    const Lock lock(&list_lock);
    EndpointSet *set = live_sets.load();
    while (set != nullptr && set->network.comm() != comm) {
        set = set->next_live;
    }
    if (set == nullptr) {
        return false;
    }
    // One solve makes thousands of calls, so the message comes once.
    if (set->misuse_reported.exchange(true)) {
        hypre_error(HYPRE_ERROR_GENERIC);
    } else {
        raise_error("an endpoint communicator was used by a thread that is not attached to it; "
                    "call HYPRE_EndpointsAttach first");
    }
    return true;
}

} // namespace hypre_ep

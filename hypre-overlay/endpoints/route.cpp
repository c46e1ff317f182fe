// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/route.hpp"

namespace hypre_ep {
namespace {

// Threads that solve on plain communicators read this list at every call, so entries are reused
// and never freed, and reading takes no lock.
struct LiveSet {
    std::atomic<MPI_Comm> comm{};
    std::atomic<bool> is_live{false};
    std::atomic<bool> misuse_reported{false};
    LiveSet *next = nullptr;
};

std::atomic<LiveSet *> live_sets{nullptr};
pthread_mutex_t adding_set = PTHREAD_MUTEX_INITIALIZER;

template <class Wanted>
LiveSet *find_entry(const Wanted &wanted) {
    LiveSet *entry = live_sets.load();
    while (entry != nullptr && !wanted(*entry)) {
        entry = entry->next;
    }
    return entry;
}

LiveSet *live_set_of(MPI_Comm comm) {
    return find_entry([=](const LiveSet &set) { return set.is_live && set.comm == comm; });
}

} // namespace

void add_live_set(MPI_Comm comm) {
    const Lock lock(&adding_set);
    LiveSet *entry = find_entry([](const LiveSet &set) { return !set.is_live; });
    if (entry == nullptr) {
        // Not hypre's allocator: this outlasts HYPRE_Finalize.
        void *memory = malloc(sizeof(LiveSet));
        if (memory == nullptr) {
            abort_job("out of memory");
        }
        entry = new (memory) LiveSet();
        push_atomically(live_sets, *entry);
    }
    entry->comm = comm;
    entry->misuse_reported = false;
    entry->is_live = true;
    ++live_set_count;
}

void remove_live_set(MPI_Comm comm) {
    live_set_of(comm)->is_live = false;
    --live_set_count;
}

Route route_any_other(MPI_Comm comm) {
    if (Endpoint *endpoint = attached_endpoint) {
        Communicator *ours = comm == hypre_MPI_COMM_SELF
                                 ? &endpoint->self
                                 : find_by_handle(endpoint->communicators, comm);
        if (ours != nullptr) {
            return {ours, comm, false};
        }
    }
    if (is_endpoint_handle(comm)) {
        abort_job("a communicator that an endpoint made was used after it was freed, or by a "
                  "thread that is not attached to that endpoint");
    }
    LiveSet *set = live_set_of(comm);
    if (set == nullptr) {
        return {nullptr, comm, false};
    }
    // One solve makes thousands of calls, so the message comes once.
    if (set->misuse_reported.exchange(true)) {
        hypre_error(HYPRE_ERROR_GENERIC);
    } else {
        raise_error("an endpoint communicator was used by a thread that is not attached to it; "
                    "call HYPRE_EndpointsAttach first");
    }
    return {nullptr, hypre_MPI_COMM_SELF, true};
}

} // namespace hypre_ep

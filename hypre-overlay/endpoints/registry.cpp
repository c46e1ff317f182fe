// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/registry.hpp"

#include "ep/endpoints/lasting_list.hpp"
#include "ep/endpoints/when_freed.hpp"

extern "C" decltype(hypre_MPI_Comm_free) hypre_StockMPI_Comm_free;

namespace hypre_ep {
namespace {

// hypre's objects may still hold a destroyed set's communicator, and once that is freed, MPI gives
// its handle to another. MPI has only so many communicators, so only the latest are kept.
constexpr size_t kept_communicators = 16;

struct Sets {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    LastingList<SetCommunicator> live;
    SetCommunicator destroyed[kept_communicators];
    uintptr_t made_count = 0;
    size_t destroyed_count = 0;
} sets;

template <class Wanted>
SetCommunicator *find_entry(const Wanted &wanted) {
    if (SetCommunicator *entry = sets.live.find(wanted)) {
        return entry;
    }
    for (SetCommunicator &entry : sets.destroyed) {
        if (entry.in_use && wanted(entry)) {
            return &entry;
        }
    }
    return nullptr;
}

void fill(SetCommunicator &entry, MPI_Comm comm, hypre_int in_fortran, EndpointSet *set) {
    entry.comm = comm;
    entry.in_fortran = in_fortran;
    entry.set = set;
    entry.misuse_reported = false;
    entry.in_use = true;
}

void free_communicator(SetCommunicator &entry) {
    if (entry.in_use.exchange(false)) {
        MPI_Comm comm = entry.comm;
        hypre_StockMPI_Comm_free(&comm);
    }
}

void free_kept_communicators(void * /*unused*/) {
    std::for_each(sets.destroyed, sets.destroyed + kept_communicators, free_communicator);
}

} // namespace

SetCommunicator *find_set_communicator(MPI_Comm comm) {
    return find_entry([=](const SetCommunicator &entry) { return entry.comm == comm; });
}

SetCommunicator *find_set_communicator_in_fortran(hypre_int comm) {
    return find_entry([=](const SetCommunicator &entry) { return entry.in_fortran == comm; });
}

Registry::Registry() : lock_(&sets.mutex) {}

// NOLINTBEGIN(readability-convert-member-functions-to-static): they need the lock
HYPRE_Endpoints Registry::add(EndpointSet &set) {
    if (!a_set_was_made.exchange(true)) {
        hypre__has_endpoints = 1;
        when_freed<free_kept_communicators>(hypre_MPI_COMM_SELF, nullptr);
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    set.handle = reinterpret_cast<HYPRE_Endpoints>(++sets.made_count);
    fill(sets.live.spare(), set.network.comm(), set.network.comm_in_fortran(), &set);
    return set.handle;
}

EndpointSet *Registry::find(HYPRE_Endpoints handle) const {
    const SetCommunicator *found = sets.live.find(
        [=](const SetCommunicator &entry) { return entry.set.load()->handle == handle; });
    return found != nullptr ? found->set.load() : nullptr;
}

void Registry::remove(const EndpointSet &set) {
    SetCommunicator &live = *find_set_communicator(set.network.comm());
    SetCommunicator &kept = sets.destroyed[sets.destroyed_count++ % kept_communicators];
    free_communicator(kept);
    fill(kept, live.comm, live.in_fortran, nullptr);
    live.in_use = false;
}
// NOLINTEND(readability-convert-member-functions-to-static)

} // namespace hypre_ep

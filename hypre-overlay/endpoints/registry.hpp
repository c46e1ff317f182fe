// SPDX-License-Identifier: Apache-2.0 OR MIT
// The sets of this process, as the application knows them: by handle and by communicator.
#pragma once

#include "ep/endpoints/endpoint.hpp"

namespace hypre_ep {

// Until then, every wrapper is stock's.
inline std::atomic<bool> a_set_was_made{false};

// A set's communicator, which outlasts the set for a while.
struct SetCommunicator {
    std::atomic<MPI_Comm> comm{};
    std::atomic<hypre_int> in_fortran{0};
    std::atomic<bool> in_use{false};
    std::atomic<bool> misuse_reported{false};
    std::atomic<EndpointSet *> set{nullptr}; // null once it is destroyed
    SetCommunicator *next = nullptr;
};

// Null for any other communicator. These take no lock.
SetCommunicator *find_set_communicator(MPI_Comm comm);
SetCommunicator *find_set_communicator_in_fortran(hypre_int comm);

// While one exists, no other thread adds, finds or removes a set.
class Registry {
public:
    Registry();

    // The handle is a number that is never given again, whatever addresses malloc gives.
    HYPRE_Endpoints add(EndpointSet &set);

    // Null unless `handle` is that of a set between its Create and its Destroy.
    EndpointSet *find(HYPRE_Endpoints handle) const;

    // Takes over the set's communicator.
    void remove(const EndpointSet &set);

private:
    Lock lock_;
};

} // namespace hypre_ep

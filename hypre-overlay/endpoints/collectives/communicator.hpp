// SPDX-License-Identifier: Apache-2.0 OR MIT
// One endpoint's view of a communicator or a group: some of the set's endpoints, in some order.
#pragma once

#include "_hypre_utilities.h"
#include "ep/runtime/memory.hpp"

namespace hypre_ep {

struct Endpoint;

struct Group {
    hypre_MPI_Group handle{};
    Array<int> members; // ranks in the set
};

struct Communicator {
    MPI_Comm handle{};
    Endpoint *endpoint = nullptr;
    int context = 0; // even; its collectives use the next number
    int rank = 0;
    int size = 1;
    Array<int> members; // empty if it is the whole set, in order

    bool is_whole_set() const { return members.empty(); }
    int rank_in_set(int member) const { return is_whole_set() ? member : members[member]; }
};

// These are collective over `parent`, and return null on an endpoint that is left out.
Communicator *duplicate(Communicator &parent);
Communicator *restrict_to(Communicator &parent, const Array<int> &members);
Communicator *split(Communicator &parent, int colour, int key);

} // namespace hypre_ep

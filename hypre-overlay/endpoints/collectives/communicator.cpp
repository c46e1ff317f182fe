// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/collectives/collectives.hpp"
#include "ep/endpoints/handles.hpp"

#include <climits>

namespace hypre_ep {
namespace {

// One that no member has used. The communicators of one split share it, as they share no member.
int agree_on_context(Communicator &parent) {
    int context = 0;
    allreduce(parent, {&parent.endpoint->next_context, 1, c_int}, &context, hypre_MPI_MAX);
    if (context > INT_MAX - 2) {
        abort_job("these endpoints have made too many communicators");
    }
    parent.endpoint->next_context = context + 2;
    return context;
}

Communicator *add_communicator(Communicator &parent, int context, int rank, int size,
                               const Array<int> &members) {
    Communicator *made = &parent.endpoint->communicators.add();
    made->handle = new_handle<MPI_Comm>();
    made->endpoint = parent.endpoint;
    made->context = context;
    made->rank = rank;
    made->size = size;
    made->members.append(members.data(), members.size());
    return made;
}

} // namespace

Communicator *duplicate(Communicator &parent) {
    return add_communicator(parent, agree_on_context(parent), parent.rank, parent.size,
                            parent.members);
}

Communicator *restrict_to(Communicator &parent, const Array<int> &members) {
    const int context = agree_on_context(parent);
    const int *mine = std::find(members.begin(), members.end(), parent.endpoint->whole.rank);
    return mine == members.end()
               ? nullptr
               : add_communicator(parent, context, static_cast<int>(mine - members.begin()),
                                  static_cast<int>(members.size()), members);
}

Communicator *split(Communicator &parent, int colour, int key) {
    struct Wish {
        int colour;
        int key;
        int rank;
    } mine{colour, key, parent.rank};
    Array<Wish> wishes(parent.size);
    gather(parent, {&mine, 3, c_int}, {wishes.data(), 3, c_int}, every_rank);
    std::sort(wishes.begin(), wishes.end(), [](const Wish &a, const Wish &b) {
        return a.key != b.key ? a.key < b.key : a.rank < b.rank;
    });

    Array<int> members;
    for (const Wish &wish : wishes) {
        if (colour != hypre_MPI_UNDEFINED && wish.colour == colour) {
            members.push_back(parent.rank_in_set(wish.rank));
        }
    }
    return restrict_to(parent, members);
}

} // namespace hypre_ep

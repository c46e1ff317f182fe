// SPDX-License-Identifier: Apache-2.0 OR MIT
// Collectives on any communicator of endpoints, made of the mailbox's own messages. A reduction's
// order depends on the ranks and processes alone, and keeps the order of its operands.
#pragma once

#include "ep/endpoints/collectives/communicator.hpp"
#include "ep/endpoints/datatypes/datatypes.hpp"

namespace hypre_ep {

// A buffer with a part for each rank.
struct Parts {
    void *buffer;
    long long count;
    hypre_MPI_Datatype type;

    // Null if all parts have `count` items and lie side by side.
    const HYPRE_Int *counts = nullptr;
    const HYPRE_Int *places = nullptr;

    Data of(int rank) const {
        return {item_at(buffer, places != nullptr ? places[rank] : rank * count, type),
                counts != nullptr ? counts[rank] : count, type};
    }
};

constexpr int every_rank = -1;

// What is sent may overlap what is received.
void broadcast(Communicator &comm, const Data &data, int root);
void gather(Communicator &comm, const Data &mine, const Parts &all, int root_or_every_rank);
void all_to_all(Communicator &comm, const Parts &sent, const Parts &received);
// A root that keeps its part where it is passes null.
void scatter(Communicator &comm, const Parts &all, const Data *mine, int root);

void allreduce(Communicator &comm, const Data &mine, void *result, hypre_MPI_Op op);
void reduce(Communicator &comm, const Data &mine, void *result, hypre_MPI_Op op, int root);
void scan(Communicator &comm, const Data &mine, void *result, hypre_MPI_Op op);

} // namespace hypre_ep

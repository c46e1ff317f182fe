// SPDX-License-Identifier: Apache-2.0 OR MIT
// Collectives over a set of endpoints. Those of a process meet, and the first then works for all
// of them, in the order of their ranks, with one MPI call.
#pragma once

#include "ep/endpoints/endpoint.hpp"

namespace hypre_ep {

void allreduce(Endpoint &endpoint, const void *send, void *receive, int count,
               hypre_MPI_Datatype type, hypre_MPI_Op op);

void broadcast(Endpoint &endpoint, void *buffer, int bytes, int root);

constexpr int every_rank = -1;

struct Gather {
    const void *send;
    int send_bytes;
    void *receive;
    int root; // or every_rank

    // Null if all send alike; else each rank's count and place in `receive`, in items.
    const HYPRE_Int *counts = nullptr;
    const HYPRE_Int *places = nullptr;
    int item_bytes = 0;
};

void gather(Endpoint &endpoint, const Gather &arguments);

} // namespace hypre_ep

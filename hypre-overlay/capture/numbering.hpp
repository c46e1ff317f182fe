// SPDX-License-Identifier: Apache-2.0 OR MIT
// Numbers and names solves alike on all their ranks, without a message.
#pragma once

#include "ep/runtime/platform.hpp"

#include <atomic>
#include <climits>

namespace hypre_ep::capture {

// The processes of a communicator, by their ranks in the job.
struct JobPart {
    int first;
    int last;
    bool is_whole;
    bool has_threads; // which may solve at once, and so count in another order on each rank
    int lone_endpoint = -1;
};

// The platform defines it. It is local.
JobPart part_of_job(Comm comm);

// Names the solves on one grid alike on all its ranks, whatever other threads do.
struct GridSolves {
    // This rank's share of a maximum that becomes the `name`.
    static Int propose_name(Comm comm) {
        static std::atomic<unsigned> grids{0};
        return mpi::rank(comm) == 0 ? static_cast<Int>(grids++ % INT_MAX) + 1 : 0;
    }

    Int name = 0;
    long long count = 0;
};

struct SolveName {
    bool may_differ_by_rank;
    long long number; // 0 if there are too many communicators to count for
    char text[96];
};

// Each set of ranks counts its own solves, since other ranks know nothing of them.
SolveName count_solve(Comm comm);

} // namespace hypre_ep::capture

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Numbers and names solves alike on all their ranks, without a message.
#pragma once

#include "ep/runtime/platform.hpp"

namespace hypre_ep::capture {

// The processes of a communicator, by their ranks in the job.
struct JobPart {
    int first;
    int last;
    bool is_whole;
    int lone_endpoint = -1;
};

// The platform defines it. It is local.
JobPart part_of_job(Comm comm);

struct SolveName {
    long long number; // 0 if there are too many communicators to count for
    char text[96];
};

// Each set of ranks counts its own solves, since other ranks know nothing of them.
SolveName count_solve(Comm comm);

} // namespace hypre_ep::capture

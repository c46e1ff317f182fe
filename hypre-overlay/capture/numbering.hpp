// SPDX-License-Identifier: Apache-2.0 OR MIT
// Numbers and names solves alike on all their ranks, without a message.
#pragma once

#include "_hypre_utilities.h"

namespace hypre_ep::capture {

struct SolveName {
    long long number; // 0 if there are too many communicators to count for
    char text[96];
};

// Each set of ranks counts its own solves, since other ranks know nothing of them.
SolveName count_solve(MPI_Comm comm);

} // namespace hypre_ep::capture

// SPDX-License-Identifier: Apache-2.0 OR MIT
// What MPI said at the first Create, kept for the threads that may not ask it.
#pragma once

#include "_hypre_utilities.h"

namespace hypre_ep {

struct MpiFacts {
    int world_rank;
    int world_size;
    double clock_offset; // MPI's time, less seconds_now()

    struct Predefined {
        MPI_Comm comm;
        hypre_int in_fortran;
    } predefined[3];
};

// For a thread that may call MPI.
void record_mpi_facts();

// Null until they are recorded, and in a build without MPI.
const MpiFacts *mpi_facts();

// The ranks in MPI_COMM_WORLD of a communicator's first and last process.
struct ProcessRange {
    int first = 0;
    int last = 0;
    bool is_world = true;
};

ProcessRange range_in_world(MPI_Comm comm);

bool threads_may_call_mpi_at_once();

// Below MPI_THREAD_SERIALIZED, only the thread that started MPI may.
bool thread_may_call_mpi();

} // namespace hypre_ep

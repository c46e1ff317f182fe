// SPDX-License-Identifier: Apache-2.0 OR MIT
// Messages whose bytes lie spread over an array. Between the endpoints of a process they are copied
// from array to array, with no buffer.
#pragma once

#include "_hypre_utilities.h"

namespace hypre_ep {

struct Scatter {
    // A null side is contiguous.
    using Copier = void (*)(const Scatter *from, const void *source, const Scatter *to,
                            void *target);

    explicit Scatter(Copier copier) : copy(copier) {}

    Copier copy;
};

// Whether `rank` is an endpoint of the calling process.
bool shares_process(MPI_Comm comm, HYPRE_Int rank);

// As Isend and Irecv, for a rank that shares the process. The other end may be an ordinary call.
void send_scattered(const Scatter &scatter, void *array, HYPRE_Int bytes, HYPRE_Int rank,
                    HYPRE_Int tag, MPI_Comm comm, hypre_MPI_Request *request);
void receive_scattered(const Scatter &scatter, void *array, HYPRE_Int bytes, HYPRE_Int rank,
                       HYPRE_Int tag, MPI_Comm comm, hypre_MPI_Request *request);

} // namespace hypre_ep

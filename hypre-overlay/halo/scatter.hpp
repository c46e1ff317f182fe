// SPDX-License-Identifier: Apache-2.0 OR MIT
// Messages whose bytes lie spread over an array. Between the endpoints of a process they are copied
// from array to array, with no buffer.
#pragma once

#include "ep/runtime/platform.hpp"

namespace hypre_ep {

struct Scatter {
    // A null side is contiguous.
    using Copier = void (*)(const Scatter *from, const void *source, const Scatter *to,
                            void *target);

    explicit Scatter(Copier copier) : copy(copier) {}

    Copier copy;
};

// The platform defines the three calls below.

// Whether `rank` is an endpoint of the calling process.
bool shares_process(Comm comm, Int rank);

// As Isend and Irecv, for a rank that shares the process. The other end may be an ordinary call.
void send_scattered(const Scatter &scatter, void *array, Int bytes, Int rank, Int tag, Comm comm,
                    MpiRequest *request);
void receive_scattered(const Scatter &scatter, void *array, Int bytes, Int rank, Int tag, Comm comm,
                       MpiRequest *request);

} // namespace hypre_ep

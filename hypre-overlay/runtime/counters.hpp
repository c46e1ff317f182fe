// SPDX-License-Identifier: Apache-2.0 OR MIT
// Running totals of the calling thread. Reports and tests take differences.
#pragma once

namespace hypre_ep {

struct Counters {
    long long loops;          // BoxLoops, copy lists and kernels run: on a GPU, each is a launch
    long long threaded_loops; // those of them that were handed to threads
    long long halo_loops;     // those that packed, unpacked or copied for a halo
    long long fused_passes;
    long long overlaps;   // boxes whose interior was computed while messages travelled
    long long reductions; // of the fused solvers
    long long messages;   // halo messages sent
    long long copies;     // strided copies made by halo exchanges
    long long exchanges;  // halo exchanges that had messages
    long long graphs;     // replayed on a device
    long long waits;      // of the host for a device
};

inline __thread Counters counters{};

} // namespace hypre_ep

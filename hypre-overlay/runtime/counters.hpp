// SPDX-License-Identifier: Apache-2.0 OR MIT
// Running totals of the calling thread. Reports and tests take differences.
#pragma once

namespace hypre_ep {

struct Counters {
    long long loops;          // BoxLoops and copy lists run
    long long threaded_loops; // those of them that were handed to threads
    long long fused_passes;
    long long messages; // halo messages sent
    long long copies;   // strided copies made by halo exchanges
};

inline __thread Counters counters{};

} // namespace hypre_ep

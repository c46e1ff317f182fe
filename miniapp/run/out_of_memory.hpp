// SPDX-License-Identifier: Apache-2.0 OR MIT
// Ends the job with a message in words when memory runs out, on any thread of any process.
#pragma once

namespace miniapp {

// For the mini-app's own allocations. No exception is thrown, since the destructors on its way
// would wait for the other processes.
void watch_own_memory();

// For hypre's. Call it after MPI has started, which sets signal handlers of its own.
void watch_hypre_memory(int rank);

// Does nothing unless the calling thread's hypre error flag says that an allocation failed.
void stop_if_hypre_is_out_of_memory();

} // namespace miniapp

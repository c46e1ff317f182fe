// SPDX-License-Identifier: Apache-2.0 OR MIT
// A stand-in for CUDA, to preload under a CUDA build on a machine with no GPU. Kernels do not run,
// so answers are nonsense. It shows what the host does: each event is a line in
// $MOCK_CUDA_TRACE.PID, and the host crashes if it touches device memory. With $MOCK_CUDA_ORDER it
// also crashes if it touches the pinned memory of a copy that it has not waited for.
#pragma once

#include <string>

namespace mock {

void trace(const std::string &event);

// "device", "pinned" or "pageable".
std::string space_of(const void *address);

// Where the host can reach what lies at `address`.
void *reachable(const void *address);

// Notes that queued work uses the allocation at `address`, if there is one.
void use(const void *address);

// Whether the calling thread has queued work on that allocation, and not waited for it.
bool is_busy(const void *address);

// A stream's number, which is 0 for the default one.
std::string name_of_stream(const void *stream);

} // namespace mock

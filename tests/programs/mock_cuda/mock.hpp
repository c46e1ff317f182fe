// SPDX-License-Identifier: Apache-2.0 OR MIT
// A stand-in for CUDA, to preload under a CUDA build on a machine with no GPU. Kernels do not run,
// so answers are nonsense. It shows what the host does: each event is a line in
// $MOCK_CUDA_TRACE.PID, and the host crashes if it touches device memory.
#pragma once

#include <string>

namespace mock {

void trace(const std::string &event);

// "device", "pinned" or "pageable".
std::string space_of(const void *address);

// Where the host can reach what lies at `address`.
void *reachable(const void *address);

// Whether the calling thread has queued work and not waited for it.
bool is_busy();

} // namespace mock

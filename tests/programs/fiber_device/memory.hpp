// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

namespace fibers {

// Only the memory of one side can be touched, apart from what is pinned and hypre's Struct data.
// `stack` is where the host's stack ends now.
void enter_device(const void *stack);
void leave_device();

} // namespace fibers

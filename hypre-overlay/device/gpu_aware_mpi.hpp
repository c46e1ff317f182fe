// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

namespace hypre_ep::device {

// Why messages cannot be sent from device memory, or null.
const char *obstacle_to_gpu_aware_mpi();

// False until some thread of the process has used GPU-aware MPI.
bool messages_may_be_on_device();

} // namespace hypre_ep::device

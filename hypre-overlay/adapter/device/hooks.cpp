// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/device/hooks.h"

#include "_hypre_utilities.h"
#include "ep/device/gpu_aware_mpi.hpp"
#include "ep/runtime/messages.hpp"

#if defined(HYPRE_USING_GPU) || defined(HYPRE_USING_DEVICE_OPENMP)

void hypre_EPCheckGpuAwareMPI() {
    hypre_Handle *handle = hypre_handle();
    if (hypre_HandleUseGpuAwareMPI(handle) == 0 ||
        hypre_HandleMemoryLocation(handle) == HYPRE_MEMORY_HOST) {
        return;
    }
    if (const char *reason = hypre_ep::device::obstacle_to_gpu_aware_mpi()) {
        hypre_HandleUseGpuAwareMPI(handle) = 0;
        hypre_ep::raise_error("GPU-aware MPI was asked for, but %s; messages will be staged "
                              "through the host",
                              reason);
    }
}

#endif

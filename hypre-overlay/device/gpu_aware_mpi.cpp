// SPDX-License-Identifier: Apache-2.0 OR MIT
// An MPI that cannot read device memory crashes on it, so it is asked first, where it can be.
#include "ep/device/gpu_aware_mpi.hpp"

#include "ep/runtime/context.hpp"

#if defined(HYPRE_USING_GPU) || defined(HYPRE_USING_DEVICE_OPENMP)

#include <atomic>
#include <cstdlib>
#include <cstring>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace hypre_ep::device {
namespace {

std::atomic<bool> accepted{false};

// Call once MPI has started. An MPI that cannot say is trusted.
[[maybe_unused]] const char *lack_in_mpi() {
#if defined(CRAY_MPICH_VERSION)
    const char *enabled = getenv("MPICH_GPU_SUPPORT_ENABLED");
    return enabled != nullptr && strcmp(enabled, "1") == 0 ? nullptr
                                                           : "MPICH_GPU_SUPPORT_ENABLED is not 1";
#elif defined(HYPRE_USING_CUDA) &&                                                                 \
    (defined(OMPI_HAVE_MPI_EXT_CUDA) || (defined(MPIX_GPU_SUPPORT_CUDA) && MPI_VERSION >= 4 &&     \
                                         !defined(I_MPI_VERSION) && !defined(MVAPICH_VERSION)))
    return MPIX_Query_cuda_support() != 0 ? nullptr : "this MPI says that it has no CUDA support";
#else
    return nullptr;
#endif
}

} // namespace

const char *obstacle_to_gpu_aware_mpi() {
#ifndef HYPRE_USING_CUDA
    if (attached_context() != nullptr) {
        return "endpoints take device memory only in a CUDA build";
    }
#endif
#ifndef HYPRE_SEQUENTIAL
    if (!accepted.load()) {
        int started = 0;
        MPI_Initialized(&started);
        if (started == 0) {
            return nullptr;
        }
        if (const char *lack = lack_in_mpi()) {
            return lack;
        }
    }
#endif
    accepted.store(true);
    return nullptr;
}

bool messages_may_be_on_device() {
    return accepted.load();
}

} // namespace hypre_ep::device

#endif

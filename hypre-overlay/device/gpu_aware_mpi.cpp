// SPDX-License-Identifier: Apache-2.0 OR MIT
// An MPI that cannot read device memory crashes on it, so it is asked first, where it can be.
#include "ep/device/gpu_aware_mpi.hpp"

#include "ep/runtime/context.hpp"

#if defined(HYPRE_USING_GPU) || defined(HYPRE_USING_DEVICE_OPENMP)

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <link.h>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace hypre_ep::device {
namespace {

std::atomic<bool> accepted{false};

// Open MPI answers for its own code alone. UCX's CUDA module, or Spectrum MPI's PAMI, may take
// device memory without it.
[[maybe_unused]] bool has_transport_for_cuda() {
    const auto is_one = [](dl_phdr_info *library, size_t /*size*/, void * /*data*/) {
        const char *name = library->dlpi_name;
        return strstr(name, "libuct_cuda") != nullptr || strstr(name, "libpami") != nullptr ? 1 : 0;
    };
    return dl_iterate_phdr(is_one, nullptr) != 0;
}

// Call once MPI has started. Only a definite no counts.
[[maybe_unused]] const char *lack_in_mpi() {
#if defined(CRAY_MPICH_VERSION)
    const char *enabled = getenv("MPICH_GPU_SUPPORT_ENABLED");
    return enabled != nullptr && strcmp(enabled, "1") == 0 ? nullptr
                                                           : "MPICH_GPU_SUPPORT_ENABLED is not 1";
#elif defined(HYPRE_USING_CUDA) && !defined(SPECTRUM_MPI) &&                                       \
    (defined(OMPI_HAVE_MPI_EXT_CUDA) || (defined(MPIX_GPU_SUPPORT_CUDA) && MPI_VERSION >= 4 &&     \
                                         !defined(I_MPI_VERSION) && !defined(MVAPICH_VERSION)))
    return MPIX_Query_cuda_support() != 0 || has_transport_for_cuda()
               ? nullptr
               : "this MPI says that it has no CUDA support (HYPRE_EP_MPI_GPU_SUPPORT=yes "
                 "overrides that)";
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
    const Answer given = settings().mpi_gpu_support;
    if (given == Answer::no) {
        return "HYPRE_EP_MPI_GPU_SUPPORT is no";
    }
#ifndef HYPRE_SEQUENTIAL
    if (given == Answer::automatic && !accepted.load()) {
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

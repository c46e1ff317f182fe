// SPDX-License-Identifier: Apache-2.0 OR MIT
// Traces messages. With $MOCK_GPU_AWARE_MPI, it also makes MPI take device memory. If that is
// "denied", MPI says that it does not, as Open MPI over UCX may.
#include "mock.hpp"

#include <mpi.h>

namespace {

bool is_gpu_aware() {
    return getenv("MOCK_GPU_AWARE_MPI") != nullptr;
}

void *traced(const char *call, const void *buffer) {
    mock::trace(std::string(call) + " " + mock::space_of(buffer) + " " +
                (mock::is_busy(buffer) ? "busy" : "idle"));
    return is_gpu_aware() ? mock::reachable(buffer) : const_cast<void *>(buffer);
}

} // namespace

extern "C" {

int MPIX_Query_cuda_support() {
    return is_gpu_aware() && getenv("MOCK_GPU_AWARE_MPI") != std::string("denied") ? 1 : 0;
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses) {
    mock::trace("complete");
    return PMPI_Waitall(count, requests, statuses);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int target, int tag, MPI_Comm comm,
              MPI_Request *request) {
    return PMPI_Isend(traced("send", buffer), count, type, target, tag, comm, request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request *request) {
    return PMPI_Irecv(traced("receive", buffer), count, type, source, tag, comm, request);
}
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The foundations' platform, from hypre's own calls. Those also serve endpoints.
#include "ep/runtime/platform.hpp"

#include "_hypre_utilities.h"

#include <cstdlib>
#include <type_traits>

#ifdef HYPRE_USING_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace hypre_ep {

static_assert(std::is_same_v<Int, HYPRE_Int> && std::is_same_v<Value, HYPRE_Complex> &&
              std::is_same_v<Comm, MPI_Comm> && std::is_same_v<MpiRequest, hypre_MPI_Request>);

void *allocate_zeros(size_t bytes) {
    return hypre_CAlloc(bytes, 1, HYPRE_MEMORY_HOST);
}

void *reallocate(void *data, size_t old_bytes, size_t bytes) {
    return hypre_ReAlloc_v2(data, old_bytes, bytes, HYPRE_MEMORY_HOST);
}

void deallocate(void *data) {
    hypre_Free(data, HYPRE_MEMORY_HOST);
}

Int flag_error(int argument) {
    argument == 0 ? hypre_error(HYPRE_ERROR_GENERIC) : hypre_error_in_arg(argument);
    return hypre_error_flag;
}

void begin_range(const char *name) {
    HYPRE_ANNOTATE_REGION_BEGIN("%s", name);
#ifdef HYPRE_USING_NVTX // hypre's own ranges end with a wait, which would undo the overlap
    nvtxRangePushA(name);
#else
    hypre_GpuProfilingPushRange(name);
#endif
}

void end_range([[maybe_unused]] const char *name) {
#ifdef HYPRE_USING_NVTX
    nvtxRangePop();
#else
    hypre_GpuProfilingPopRange();
#endif
    HYPRE_ANNOTATE_REGION_END("%s", name);
}

namespace mpi {

bool is_running() {
    int started = 1;
    int ended = 0;
#ifndef HYPRE_SEQUENTIAL
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
#endif
    return started != 0 && ended == 0;
}

Comm world() {
    return hypre_MPI_COMM_WORLD;
}

Int rank(Comm comm) {
    Int rank = 0;
    hypre_MPI_Comm_rank(comm, &rank);
    return rank;
}

Int size(Comm comm) {
    Int size = 1;
    hypre_MPI_Comm_size(comm, &size);
    return size;
}

void abort() {
    hypre_MPI_Abort(hypre_MPI_COMM_WORLD, EXIT_FAILURE);
}

void sum(const double *shares, double *totals, Int count, Comm comm) {
    hypre_MPI_Allreduce(const_cast<double *>(shares), totals, count, hypre_MPI_DOUBLE,
                        hypre_MPI_SUM, comm);
}

void max(const double *here, double *most, Int count, Comm comm) {
    hypre_MPI_Allreduce(const_cast<double *>(here), most, count, hypre_MPI_DOUBLE, hypre_MPI_MAX,
                        comm);
}

void start_send(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request) {
    hypre_MPI_Isend(data, length, hypre_MPI_BYTE, rank, tag, comm, request);
}

void start_receive(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request) {
    hypre_MPI_Irecv(data, length, hypre_MPI_BYTE, rank, tag, comm, request);
}

void test_all(MpiRequest *requests, Int count) {
    Int done = 0;
    hypre_MPI_Testall(count, requests, &done, hypre_MPI_STATUSES_IGNORE);
}

void wait_all(MpiRequest *requests, Int count) {
    hypre_MPI_Waitall(count, requests, hypre_MPI_STATUSES_IGNORE);
}

} // namespace mpi
} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The foundations' platform, from MPI and the C library alone.
#include "ep/runtime/platform.hpp"

#include <cstdlib>

namespace hypre_ep {

void *allocate_zeros(size_t bytes) {
    return bytes > 0 ? calloc(bytes, 1) : nullptr;
}
void *reallocate(void *data, size_t /*old_bytes*/, size_t bytes) {
    return realloc(data, bytes);
}
void deallocate(void *data) {
    free(data);
}
Int flag_error(int /*argument*/) {
    abort();
}

namespace mpi {

bool is_running() {
    return true;
}
Comm world() {
    return MPI_COMM_WORLD;
}
Int rank(Comm comm) {
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}
Int size(Comm comm) {
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}
void abort() {
    MPI_Abort(MPI_COMM_WORLD, 1);
}
void sum(const double *shares, double *totals, Int count, Comm comm) {
    MPI_Allreduce(shares, totals, count, MPI_DOUBLE, MPI_SUM, comm);
}
void max(const double *here, double *most, Int count, Comm comm) {
    MPI_Allreduce(here, most, count, MPI_DOUBLE, MPI_MAX, comm);
}
void start_send(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request) {
    MPI_Isend(data, length, MPI_BYTE, rank, tag, comm, request);
}
void start_receive(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request) {
    MPI_Irecv(data, length, MPI_BYTE, rank, tag, comm, request);
}
void test_all(MpiRequest *requests, Int count) {
    int done = 0;
    MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
}
void wait_all(MpiRequest *requests, Int count) {
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

} // namespace mpi
} // namespace hypre_ep

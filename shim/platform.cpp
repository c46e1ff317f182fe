// SPDX-License-Identifier: Apache-2.0 OR MIT
// The foundations' platform, from the C library and the program's MPI.
#include "ep/capture/numbering.hpp"
#include "ep/runtime/messages.hpp"
#include "shim/loaded.hpp"

#include <algorithm>
#include <cstdlib>

// No public call raises the error flag. Every release has this one.
extern "C" void hypre_error_handler(const char *file, HYPRE_Int line, HYPRE_Int error,
                                    const char *message);

#ifdef HYPRE_SEQUENTIAL
#define CALL_MPI(name, ...) ((void)0)
#define MPI_COMM_WORLD 0
#else
#define CALL_MPI(name, ...) LOADED(MPI_##name)(__VA_ARGS__)
#endif

namespace hypre_ep {
namespace {

void *checked(void *data, size_t bytes) {
    if (data == nullptr && bytes > 0) {
        abort_job("out of memory for %zu bytes", bytes);
    }
    return data;
}

} // namespace

void *allocate_zeros(size_t bytes) {
    return bytes > 0 ? checked(calloc(bytes, 1), bytes) : nullptr;
}
void *reallocate(void *data, size_t /*old_bytes*/, size_t bytes) {
    return checked(realloc(data, bytes), bytes);
}
void deallocate(void *data) {
    free(data);
}

HYPRE_Int shim::raise_flag(HYPRE_Int error, const char *message) {
    LOADED(hypre_error_handler)("hypre-ep's shim", 0, error, message);
    return LOADED(HYPRE_GetError)();
}
Int flag_error(int /*argument*/) {
    return shim::raise_flag(HYPRE_ERROR_GENERIC, nullptr);
}

capture::JobPart capture::part_of_job(Comm comm) {
#ifdef HYPRE_SEQUENTIAL
    return {0, 0, true, false};
#else
    int ends[2] = {};
    int level = MPI_THREAD_SINGLE;
    CALL_MPI(Query_thread, &level);
    MPI_Group groups[2];
    const int own_ends[] = {0, static_cast<int>(mpi::size(comm)) - 1};
    CALL_MPI(Comm_group, comm, &groups[0]);
    CALL_MPI(Comm_group, mpi::world(), &groups[1]);
    CALL_MPI(Group_translate_ranks, groups[0], 2, own_ends, groups[1], ends);
    for (MPI_Group &group : groups) {
        CALL_MPI(Group_free, &group);
    }
    return {ends[0], ends[1], mpi::size(comm) == mpi::size(mpi::world()),
            level == MPI_THREAD_MULTIPLE};
#endif
}

namespace mpi {

bool is_running() {
    int started = 1;
    int ended = 0;
    CALL_MPI(Initialized, &started);
    CALL_MPI(Finalized, &ended);
    return started != 0 && ended == 0;
}
Comm world() {
    return MPI_COMM_WORLD;
}
Int rank(Comm comm) {
    int rank = 0;
    CALL_MPI(Comm_rank, comm, &rank);
    return rank;
}
Int size(Comm comm) {
    int size = 1;
    CALL_MPI(Comm_size, comm, &size);
    return size;
}
void abort() {
    CALL_MPI(Abort, world(), EXIT_FAILURE);
}
void sum(const double *shares, double *totals, Int count, Comm comm) {
    std::copy_n(shares, count, totals);
    CALL_MPI(Allreduce, MPI_IN_PLACE, totals, count, MPI_DOUBLE, MPI_SUM, comm);
}
void max(const double *here, double *most, Int count, Comm comm) {
    std::copy_n(here, count, most);
    CALL_MPI(Allreduce, MPI_IN_PLACE, most, count, MPI_DOUBLE, MPI_MAX, comm);
}
void start_send(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request) {
    CALL_MPI(Isend, data, length, MPI_BYTE, rank, tag, comm, request);
}
void start_receive(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request) {
    CALL_MPI(Irecv, data, length, MPI_BYTE, rank, tag, comm, request);
}
void test_all(MpiRequest *requests, Int count) {
    int done = 0;
    CALL_MPI(Testall, count, requests, &done, MPI_STATUSES_IGNORE);
}
void wait_all(MpiRequest *requests, Int count) {
    CALL_MPI(Waitall, count, requests, MPI_STATUSES_IGNORE);
}

} // namespace mpi
} // namespace hypre_ep

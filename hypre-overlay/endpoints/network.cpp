// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/network.hpp"

#ifndef HYPRE_SEQUENTIAL

#include "ep/runtime/messages.hpp"
#include "ep/runtime/threads.hpp"

#include <climits>

namespace hypre_ep {
namespace {

constexpr int max_lanes = 8;

// Shared by all sets of endpoints, as MPI's own limit is.
pthread_mutex_t serialized_mpi = PTHREAD_MUTEX_INITIALIZER;

int thread_level() {
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    return level;
}

int largest_tag() {
    int *value = nullptr;
    int found = 0;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void *>(&value), &found);
    return found != 0 ? *value : SHRT_MAX;
}

bool mpi_is_running() {
    int initialized = 0;
    int finalized = 0;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    return initialized != 0 && finalized == 0;
}

MPI_Comm private_duplicate(MPI_Comm parent) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(parent, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    return comm;
}

MPI_Request *next_transfer(Request &request) {
    return &request.transfers[request.transfer_count++];
}

} // namespace

// A process that cannot go on sends a count of zero, so that all fail together.
bool Network::count_endpoints(MPI_Comm parent, HYPRE_Int num_local) {
    int count = 0;
    MPI_Comm_size(parent, &count);
    MPI_Comm_rank(parent, &process_);

    int local = static_cast<int>(std::max<HYPRE_Int>(num_local, 0));
    if (count > 1 && local > 1 && thread_level() < MPI_THREAD_SERIALIZED) {
        raise_error("HYPRE_EndpointsCreate: several endpoints in several processes need "
                    "MPI_THREAD_MULTIPLE or "
                    "MPI_THREAD_SERIALIZED, but MPI was started with %s; use MPI_Init_thread",
                    thread_level() == MPI_THREAD_SINGLE ? "MPI_THREAD_SINGLE"
                                                        : "MPI_THREAD_FUNNELED");
        local = 0;
    }
    first_ranks_.assign_zeros(count + 1);
    MPI_Allgather(&local, 1, MPI_INT, &first_ranks_[1], 1, MPI_INT, parent);

    for (int other = 0; other < count; ++other) {
        if (first_ranks_[other + 1] == 0) {
            if (local > 0) {
                raise_error("HYPRE_EndpointsCreate failed in process %d", other);
            }
            return false;
        }
        first_ranks_[other + 1] += first_ranks_[other];
    }
    return true;
}

bool Network::open(MPI_Comm parent, HYPRE_Int num_local) {
    if (!mpi_is_running() || parent == MPI_COMM_NULL) {
        raise_argument_error(1, "HYPRE_EndpointsCreate: %s",
                             mpi_is_running() ? "the parent is MPI_COMM_NULL"
                                              : "MPI is not running");
        return false;
    }
    if (!count_endpoints(parent, num_local)) {
        return false;
    }

    int most_local = 1;
    for (int other = 0; other < processes(); ++other) {
        most_local = std::max(most_local, first_ranks_[other + 1] - first_ranks_[other]);
    }
    const int lanes = processes() > 1 ? std::min(most_local, max_lanes) : 0;
    endpoints_per_lane_ = (most_local + max_lanes - 1) / max_lanes;
    if (lanes > 0 && wide(most_local) * endpoints_per_lane_ - 1 > largest_tag()) {
        raise_error("HYPRE_EndpointsCreate: %d endpoints in a process need more tags than "
                    "MPI_TAG_UB, which is %d",
                    most_local, largest_tag());
        return false;
    }

    MPI_Comm_dup(parent, &comm_);
    collectives_ = private_duplicate(parent);
    for (int lane = 0; lane < lanes; ++lane) {
        lanes_.push_back({private_duplicate(parent), private_duplicate(parent)});
    }
    mpi_lock_ = thread_level() < MPI_THREAD_MULTIPLE ? &serialized_mpi : nullptr;
    return true;
}

void Network::close() {
    for (Lane &lane : lanes_) {
        MPI_Comm_free(&lane.envelopes);
        MPI_Comm_free(&lane.payloads);
    }
    MPI_Comm_free(&collectives_);
    MPI_Comm_free(&comm_);
}

// On the application's communicator: an attached endpoint may be busy with the private ones.
bool Network::true_in_any_process(bool value) const {
    int any = value ? 1 : 0;
    if (processes() > 1) {
        MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, comm_);
    }
    return any != 0;
}

void Network::start_allreduce(void *values, int count, MPI_Datatype type, MPI_Op op,
                              Request &pending) {
    const Lock lock(mpi_lock_);
    MPI_Iallreduce(MPI_IN_PLACE, values, count, type, op, collectives_, next_transfer(pending));
}

void Network::start_broadcast(void *bytes, int count, int root_process, Request &pending) {
    const Lock lock(mpi_lock_);
    MPI_Ibcast(bytes, count, MPI_BYTE, root_process, collectives_, next_transfer(pending));
}

void Network::start_gather(char *bytes, const int *counts, const int *starts, int root_process,
                           Request &pending) {
    const Lock lock(mpi_lock_);
    if (root_process < 0) {
        MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, bytes, counts, starts, MPI_BYTE, collectives_,
                        next_transfer(pending));
    } else {
        MPI_Igatherv(root_process == process_ ? MPI_IN_PLACE : bytes + starts[process_],
                     counts[process_], MPI_BYTE, bytes, counts, starts, MPI_BYTE, root_process,
                     collectives_, next_transfer(pending));
    }
}

bool Network::test_transfers(Request &request) {
    const Lock lock(mpi_lock_);
    int done = 0;
    MPI_Testall(request.transfer_count, request.transfers, &done, MPI_STATUSES_IGNORE);
    if (done != 0) {
        request.transfer_count = 0;
    }
    return done != 0;
}

} // namespace hypre_ep

#endif

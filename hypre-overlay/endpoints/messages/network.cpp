// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/messages/network.hpp"

#ifndef HYPRE_SEQUENTIAL

#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"

#include <climits>

namespace hypre_ep {
namespace {

constexpr int max_channels = 8;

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

const char *name_of_level(int level) {
    if (level == MPI_THREAD_SINGLE) {
        return "MPI_THREAD_SINGLE";
    }
    return level == MPI_THREAD_FUNNELED ? "MPI_THREAD_FUNNELED" : "MPI_THREAD_SERIALIZED";
}

enum class Wildcards { never, sometimes };

// The hints are always set, so that none of the parent's carries over.
MPI_Comm private_duplicate(MPI_Comm parent, Wildcards wildcards) {
    MPI_Info hints = MPI_INFO_NULL;
    MPI_Info_create(&hints);
    for (const char *hint : {"mpi_assert_no_any_source", "mpi_assert_no_any_tag"}) {
        MPI_Info_set(hints, hint, wildcards == Wildcards::never ? "true" : "false");
    }
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup_with_info(parent, hints, &comm);
    MPI_Info_free(&hints);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    return comm;
}

int lowest_process_on_node(MPI_Comm parent, int process) {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Bcast(&process, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);
    return process;
}

} // namespace

bool Network::choose_access(int process_count, HYPRE_Int num_local) {
    const int level = thread_level();
    const Progress wanted = settings().progress;
    access_ = level == MPI_THREAD_MULTIPLE ? MpiAccess::direct : MpiAccess::in_turn;
    if (process_count == 1 || (num_local <= 1 && wanted != Progress::funneled) ||
        (level == MPI_THREAD_MULTIPLE && wanted != Progress::funneled)) {
        return true;
    }
    if (wanted == Progress::multiple || level < MPI_THREAD_SERIALIZED) {
        raise_error("HYPRE_EndpointsCreate: %s, but MPI was started with %s; use MPI_Init_thread",
                    wanted == Progress::multiple
                        ? "HYPRE_EP_PROGRESS=multiple needs MPI_THREAD_MULTIPLE"
                        : "endpoints in several processes need MPI_THREAD_MULTIPLE or "
                          "MPI_THREAD_SERIALIZED",
                    name_of_level(level));
        return false;
    }
    if (!join_funnel()) {
        raise_error("HYPRE_EndpointsCreate: cannot start the thread that funnels MPI calls");
        return false;
    }
    access_ = MpiAccess::funneled;
    return true;
}

// A process that cannot go on sends a count of zero, so that all fail together.
bool Network::count_endpoints(MPI_Comm parent, HYPRE_Int num_local) {
    int count = 0;
    MPI_Comm_size(parent, &count);
    MPI_Comm_rank(parent, &process_);
    int local = choose_access(count, num_local) ? static_cast<int>(num_local) : 0;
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

bool Network::open_channels(MPI_Comm parent) {
    int most_local = 1;
    for (int other = 0; other < processes(); ++other) {
        most_local = std::max(most_local, first_ranks_[other + 1] - first_ranks_[other]);
    }
    const int channels = processes() > 1 ? std::min(most_local, max_channels) : 0;
    endpoints_per_channel_ = (most_local + max_channels - 1) / max_channels;
    if (channels > 0 && wide(most_local) * endpoints_per_channel_ - 1 > largest_tag()) {
        raise_error("HYPRE_EndpointsCreate: %d endpoints in a process need more tags than "
                    "MPI_TAG_UB, which is %d",
                    most_local, largest_tag());
        return false;
    }
    // MPICH deals its channels out in turn, so communicators of one kind are made together.
    channels_.resize(channels);
    for (Channel &channel : channels_) {
        channel.envelopes = private_duplicate(parent, Wildcards::sometimes);
    }
    for (Channel &channel : channels_) {
        channel.payloads = private_duplicate(parent, Wildcards::never);
    }
    return true;
}

bool Network::open(MPI_Comm parent, HYPRE_Int num_local) {
    if (!mpi::is_running() || parent == MPI_COMM_NULL) {
        raise_argument_error(1, "HYPRE_EndpointsCreate: %s",
                             mpi::is_running() ? "the parent is MPI_COMM_NULL"
                                               : "MPI is not running");
        return false;
    }
    record_mpi_facts();
    if (!count_endpoints(parent, num_local) || !open_channels(parent)) {
        if (access_ == MpiAccess::funneled) {
            leave_funnel();
        }
        return false;
    }
    MPI_Comm_dup(parent, &comm_);
    comm_in_fortran_ = MPI_Comm_c2f(comm_);
    collectives_ = private_duplicate(parent, Wildcards::never);
    node_ = lowest_process_on_node(parent, process_);
    range_ = range_in_world(parent);
    report_once(parent, "endpoints: %d in %d processes; %s", size(), processes(),
                access_ == MpiAccess::funneled ? "one thread funnels the MPI calls"
                                               : "each makes its own MPI calls");
    return true;
}

void Network::close() {
    for (Channel &channel : channels_) {
        MPI_Comm_free(&channel.envelopes);
        MPI_Comm_free(&channel.payloads);
    }
    MPI_Comm_free(&collectives_);
    if (access_ == MpiAccess::funneled) {
        leave_funnel();
    }
}

// On the application's communicator: an attached endpoint may be busy with the private ones.
bool Network::true_in_any_process(bool value) const {
    int any = value ? 1 : 0;
    if (processes() > 1) {
        const MpiAccess usual = std::exchange(mpi_access, access_);
        Request pending;
        call_mpi([&] {
            MPI_Iallreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, comm_,
                           &pending.transfers[pending.transfer_count++]);
        });
        for (Backoff backoff; !transfers_done(pending);) {
            backoff.pause();
        }
        mpi_access = usual;
    }
    return any != 0;
}

void Network::start_allreduce(const Data &values, MPI_Op op, Request &pending) {
    call_mpi([&] {
        MPI_Iallreduce(MPI_IN_PLACE, values.buffer, static_cast<int>(values.count), values.type, op,
                       collectives_, &pending.transfers[pending.transfer_count++]);
    });
}

bool Network::test_transfers(Request &request) {
    int done = 0;
    MPI_Status statuses[2];
    call_mpi([&] { MPI_Testall(request.transfer_count, request.transfers, &done, statuses); });
    if (done != 0) {
        request.transfer_count = 0;
    }
    return done != 0;
}

// Those of a request that was freed while active. Its receiver has finished by now.
void Network::abandon_transfers(Request &request) {
    if (!transfers_done(request)) {
        for (int i = 0; i < request.transfer_count; ++i) {
            MPI_Request_free(&request.transfers[i]);
        }
    }
}

} // namespace hypre_ep

#endif

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Everything that crosses between processes. No call here blocks, other than opening and closing,
// so one thread can make them for all.
#pragma once

#include "ep/endpoints/datatypes/derived_types.hpp"
#include "ep/endpoints/messages/request.hpp"
#include "ep/endpoints/mpi_access.hpp"
#include "ep/endpoints/mpi_facts.hpp"

namespace hypre_ep {

// Where each endpoint lives, and the private communicators between the processes.
class Network {
public:
    // Collective. On failure, every process has raised an error and there is nothing to close.
    bool open(MPI_Comm parent, HYPRE_Int num_local);
    // Leaves comm() for the caller to free.
    void close();

    // The communicator that the application passes to hypre.
    MPI_Comm comm() const { return comm_; }
    hypre_int comm_in_fortran() const { return comm_in_fortran_; }

    MpiAccess access() const { return access_; }

    // The same for the processes that share a node.
    int node() const { return node_; }

    ProcessRange range() const { return range_; }
    int processes() const { return static_cast<int>(first_ranks_.size()) - 1; }
    int size() const { return first_ranks_.back(); }
    int first_rank(int process) const { return first_ranks_[process]; }
    int first_local_rank() const { return first_ranks_[process_]; }
    int local_count() const { return first_ranks_[process_ + 1] - first_local_rank(); }
    bool is_local(int rank) const {
        return rank >= first_local_rank() && rank < first_ranks_[process_ + 1];
    }

    int process_of(int rank) const {
        return static_cast<int>(std::upper_bound(first_ranks_.begin(), first_ranks_.end(), rank) -
                                first_ranks_.begin()) -
               1;
    }

    // Collective and blocking.
    bool true_in_any_process(bool value) const;

    // Between the processes, in place. `pending` tracks it, as it does a transfer.
    void start_allreduce(const Data &values, hypre_MPI_Op op, Request &pending);

    static bool transfers_done(Request &request) {
        return request.transfer_count == 0 || test_transfers(request);
    }
    static void abandon_transfers(Request &request);

private:
    friend class Port;

    // Traffic is spread by its destination; a communicator is what MPI maps to a network channel.
    struct Channel {
        MPI_Comm envelopes; // received from any source
        MPI_Comm payloads;  // never sees a wildcard
    };

    bool choose_access(int process_count, HYPRE_Int num_local);
    bool count_endpoints(MPI_Comm parent, HYPRE_Int num_local);
    bool open_channels(MPI_Comm parent);
    static bool test_transfers(Request &request);

    const Channel &channel_of(int index) const { return channels_[index % channels_.size()]; }

    int payload_tag(int from_index, int to_index) const {
        return from_index * endpoints_per_channel_ + to_index / static_cast<int>(channels_.size());
    }

    MPI_Comm comm_{};
    hypre_int comm_in_fortran_ = 0;
    MPI_Comm collectives_{};
    Array<Channel> channels_;
    int endpoints_per_channel_ = 1;
    int process_ = 0;
    Array<int> first_ranks_;
    int node_ = 0;
    ProcessRange range_;
    MpiAccess access_ = MpiAccess::direct;
};

} // namespace hypre_ep

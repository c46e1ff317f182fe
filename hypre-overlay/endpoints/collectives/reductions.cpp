// SPDX-License-Identifier: Apache-2.0 OR MIT
// The collectives that combine values.
#include "ep/endpoints/collectives/collectives.hpp"
#include "ep/endpoints/collectives/messages.hpp"

namespace hypre_ep {
namespace {

// Up to here it is quicker if each endpoint adds everything up for itself.
constexpr int max_endpoints_without_leader = 4;

class Reduction {
public:
    Reduction(Communicator &comm, const Data &mine, hypre_MPI_Op op)
        : comm_(comm), messages_(comm), count_(static_cast<int>(mine.count)), type_(mine.type),
          op_(op), own_(comm.endpoint->own_values), other_(comm.endpoint->other_values),
          total_(comm.endpoint->combined_values) {
        own_.resize(0);
        append_packed(mine, own_);
    }

    void on_a_tree(int root_or_every_rank, void *result) {
        messages_.combine_up_tree(own_, std::max(root_or_every_rank, 0),
                                  [&](int from) { add(own_, values_of(from)); });
        if (root_or_every_rank == every_rank) {
            messages_.broadcast_down_tree(own_, 0);
        }
        if (root_or_every_rank == every_rank || root_or_every_rank == comm_.rank) {
            unpack(own_.data(), {result, count_, type_});
        }
    }

    // The endpoints of a process are combined in the order of their ranks, and then one calls MPI.
    void process_by_process(void *result) {
        const Network &network = comm_.endpoint->set->network;
        const int first = network.first_local_rank();
        const int end = first + network.local_count();
        const bool all_lead = network.processes() == 1 && end <= max_endpoints_without_leader;
        send_to(first, all_lead ? end : first + 1, own_);
        if (all_lead || comm_.rank == first) {
            total_.resize(0);
            total_.append(values_of(first), own_.size());
            for (int rank = first + 1; rank < end; ++rank) {
                add(total_, values_of(rank));
            }
            reduce_between_processes();
            send_to(first, all_lead ? first : end, total_);
        } else {
            messages_.receive(total_, own_.size(), first);
        }
        unpack(total_.data(), {result, count_, type_});
    }

    // After the round of each step, a rank has combined twice as many of those before it.
    void running_total(void *result) {
        for (int step = 1; step < comm_.size; step *= 2) {
            send_to(comm_.rank + step, std::min(comm_.rank + step + 1, comm_.size), own_);
            if (comm_.rank >= step) {
                messages_.receive(total_, own_.size(), comm_.rank - step);
                add(total_, own_.data());
            }
            messages_.finish_sends();
            if (comm_.rank >= step) {
                std::copy(total_.begin(), total_.end(), own_.begin());
            }
        }
        unpack(own_.data(), {result, count_, type_});
    }

private:
    void add(Array<char> &total, const char *more) const {
        combine(total.data(), more, count_, type_, op_);
    }

    const char *values_of(int rank) {
        if (rank == comm_.rank) {
            return own_.data();
        }
        messages_.receive(other_, own_.size(), rank);
        return other_.data();
    }

    void send_to(int first, int end, const Array<char> &values) {
        for (int rank = first; rank < end; ++rank) {
            if (rank != comm_.rank) {
                messages_.start_send(values.data(), values.size(), rank);
            }
        }
    }

    void reduce_between_processes() {
        Network &network = comm_.endpoint->set->network;
        if (network.processes() > 1) {
            Request pending;
            network.start_allreduce({total_.data(), count_, type_}, op_, pending);
            comm_.endpoint->mailbox.wait_until(other_processes,
                                               [&] { return Network::transfers_done(pending); });
        }
    }

    Communicator &comm_;
    CollectiveMessages messages_;
    int count_;
    hypre_MPI_Datatype type_;
    hypre_MPI_Op op_;
    Array<char> &own_;
    Array<char> &other_;
    Array<char> &total_;
};

} // namespace

void allreduce(Communicator &comm, const Data &mine, void *result, hypre_MPI_Op op) {
    Reduction reduction(comm, mine, op);
    if (comm.is_whole_set() && is_basic(mine.type, op)) {
        reduction.process_by_process(result);
    } else {
        reduction.on_a_tree(every_rank, result);
    }
}

void reduce(Communicator &comm, const Data &mine, void *result, hypre_MPI_Op op, int root) {
    Reduction(comm, mine, op).on_a_tree(root, result);
}

void scan(Communicator &comm, const Data &mine, void *result, hypre_MPI_Op op) {
    Reduction(comm, mine, op).running_total(result);
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/collectives.hpp"

#include "ep/endpoints/datatypes.hpp"

namespace hypre_ep {
namespace {

// Runs `work` on endpoint 0 once all of the process have come; the others wait for its end.
template <class Work>
void meet(Endpoint &endpoint, const void *arguments, const Work &work) {
    EndpointSet &set = *endpoint.set;
    const unsigned round = endpoint.collectives_entered.load(std::memory_order_relaxed) + 1;
    endpoint.arguments = arguments;
    endpoint.collectives_entered.store(round, std::memory_order_release);
    if (endpoint.index != 0) {
        endpoint.mailbox.wait_until(
            [&] { return set.collectives_done.load(std::memory_order_acquire) == round; });
        return;
    }
    for (const Endpoint *other : set.endpoints) {
        endpoint.mailbox.wait_until(
            [&] { return other->collectives_entered.load(std::memory_order_acquire) == round; });
    }
    work();
    set.collectives_done.store(round, std::memory_order_release);
}

// Runs the MPI collective that `start` begins, if there are other processes.
template <class Start>
void between_processes(Endpoint &endpoint, const Start &start) {
    Network &network = endpoint.set->network;
    if (network.processes() > 1) {
        Request pending;
        start(network, pending);
        endpoint.mailbox.wait_until([&] { return network.transfers_done(pending); });
    }
}

template <class Arguments>
const Arguments &arguments_of(const Endpoint *endpoint) {
    return *static_cast<const Arguments *>(endpoint->arguments);
}

int bytes_from(const Gather &gather, int rank) {
    return gather.counts == nullptr
               ? gather.send_bytes
               : bytes_of(static_cast<long long>(gather.counts[rank]) * gather.item_bytes,
                          hypre_MPI_BYTE);
}

// Leaves every rank's bytes side by side in the set's buffer, at least in the root's process.
void collect(Endpoint &first, const Gather &gather) {
    EndpointSet &set = *first.set;
    const int processes = set.network.processes();
    set.collective_layout.resize(2 * static_cast<size_t>(processes));
    int *counts = set.collective_layout.data();
    int *starts = counts + processes;

    long long total = 0;
    for (int process = 0; process < processes; ++process) {
        starts[process] = static_cast<int>(total);
        for (int rank = set.network.first_rank(process); rank < set.network.first_rank(process + 1);
             ++rank) {
            total += bytes_from(gather, rank);
        }
        counts[process] = bytes_of(total, hypre_MPI_BYTE) - starts[process];
    }
    set.collective_bytes.resize(total);

    char *position = set.collective_bytes.data() + starts[set.network.process()];
    for (const Endpoint *other : set.endpoints) {
        position = std::copy_n(static_cast<const char *>(arguments_of<Gather>(other).send),
                               bytes_from(gather, other->mailbox.rank()), position);
    }
    between_processes(first, [&](Network &network, Request &pending) {
        const int root_process = gather.root == every_rank ? -1 : network.process_of(gather.root);
        network.start_gather(set.collective_bytes.data(), counts, starts, root_process, pending);
    });
}

void deliver(const EndpointSet &set, const Gather &gather) {
    const char *position = set.collective_bytes.data();
    for (int rank = 0; rank < set.network.size(); ++rank) {
        const ptrdiff_t place =
            gather.places == nullptr
                ? position - set.collective_bytes.data()
                : static_cast<ptrdiff_t>(gather.places[rank]) * gather.item_bytes;
        const int bytes = bytes_from(gather, rank);
        std::copy_n(position, bytes, static_cast<char *>(gather.receive) + place);
        position += bytes;
    }
}

} // namespace

void allreduce(Endpoint &endpoint, const void *send, void *receive, int count,
               hypre_MPI_Datatype type, hypre_MPI_Op op) {
    struct Buffers {
        const void *send;
        void *receive;
    } const mine{send, receive};

    meet(endpoint, &mine, [&] {
        EndpointSet &set = *endpoint.set;
        Array<char> &total = set.collective_bytes;
        total.resize(bytes_of(count, type));
        std::copy_n(static_cast<const char *>(send), total.size(), total.data());
        for (size_t index = 1; index < set.endpoints.size(); ++index) {
            combine(total.data(), arguments_of<Buffers>(set.endpoints[index]).send, count, type,
                    op);
        }
        between_processes(endpoint, [&](Network &network, Request &pending) {
            network.start_allreduce(total.data(), count, type, op, pending);
        });
        for (const Endpoint *other : set.endpoints) {
            std::copy(total.begin(), total.end(),
                      static_cast<char *>(arguments_of<Buffers>(other).receive));
        }
    });
}

void broadcast(Endpoint &endpoint, void *buffer, int bytes, int root) {
    meet(endpoint, static_cast<const void *>(&buffer), [&] {
        const EndpointSet &set = *endpoint.set;
        const int holder = set.network.is_local(root) ? root - set.network.first_local_rank() : 0;
        char *source = static_cast<char *>(arguments_of<void *>(set.endpoints[holder]));
        between_processes(endpoint, [&](Network &network, Request &pending) {
            network.start_broadcast(source, bytes, network.process_of(root), pending);
        });
        for (const Endpoint *other : set.endpoints) {
            if (other->index != holder) {
                std::copy_n(source, bytes, static_cast<char *>(arguments_of<void *>(other)));
            }
        }
    });
}

void gather(Endpoint &endpoint, const Gather &arguments) {
    meet(endpoint, &arguments, [&] {
        collect(endpoint, arguments);
        for (const Endpoint *other : endpoint.set->endpoints) {
            if (arguments.root == every_rank || arguments.root == other->mailbox.rank()) {
                deliver(*endpoint.set, arguments_of<Gather>(other));
            }
        }
    });
}

} // namespace hypre_ep

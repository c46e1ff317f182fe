// SPDX-License-Identifier: Apache-2.0 OR MIT
// The collectives that only move data.
#include "ep/endpoints/collectives/collectives.hpp"

#include "ep/endpoints/collectives/messages.hpp"

namespace hypre_ep {
namespace {

size_t size_of(const Data &data) {
    return bytes_of(data.count, data.type);
}

// Packs every part into `bytes`, and starts each on its way.
void send_parts(CollectiveMessages &messages, int ranks, const Parts &all, Array<char> &bytes) {
    for (int rank = 0; rank < ranks; ++rank) {
        append_packed(all.of(rank), bytes);
    }
    const char *next = bytes.data();
    for (int rank = 0; rank < ranks; ++rank) {
        const size_t size = size_of(all.of(rank));
        messages.start_send(std::exchange(next, next + size), size, rank);
    }
}

void receive_part(CollectiveMessages &messages, const Data &part, int from) {
    Array<char> bytes;
    messages.receive(bytes, size_of(part), from);
    unpack(bytes.data(), part);
}

} // namespace

void broadcast(Communicator &comm, const Data &data, int root) {
    Array<char> bytes;
    if (comm.rank == root) {
        append_packed(data, bytes);
    }
    CollectiveMessages(comm).broadcast_down_tree(bytes, root);
    if (comm.rank != root) {
        CollectiveMessages::check_size(bytes.size(), size_of(data));
        unpack(bytes.data(), data);
    }
}

void gather(Communicator &comm, const Data &mine, const Parts &all, int root_or_every_rank) {
    Array<char> bytes;
    append_packed(mine, bytes);
    CollectiveMessages messages(comm);
    messages.combine_up_tree(bytes, std::max(root_or_every_rank, 0),
                             [&](int from) { messages.receive_more(bytes, from); });
    if (root_or_every_rank == every_rank) {
        messages.broadcast_down_tree(bytes, 0);
    } else if (root_or_every_rank != comm.rank) {
        return;
    }

    size_t due = 0;
    for (int rank = 0; rank < comm.size; ++rank) {
        due += size_of(all.of(rank));
    }
    CollectiveMessages::check_size(bytes.size(), due);
    const char *next = bytes.data();
    for (int rank = 0; rank < comm.size; ++rank) {
        unpack(std::exchange(next, next + size_of(all.of(rank))), all.of(rank));
    }
}

void scatter(Communicator &comm, const Parts &all, const Data *mine, int root) {
    Array<char> bytes;
    CollectiveMessages messages(comm);
    if (comm.rank == root) {
        send_parts(messages, comm.size, all, bytes);
    }
    receive_part(messages, mine != nullptr ? *mine : all.of(root), root);
}

void all_to_all(Communicator &comm, const Parts &sent, const Parts &received) {
    Array<char> bytes;
    CollectiveMessages messages(comm);
    send_parts(messages, comm.size, sent, bytes);
    for (int rank = 0; rank < comm.size; ++rank) {
        receive_part(messages, received.of(rank), rank);
    }
}

} // namespace hypre_ep

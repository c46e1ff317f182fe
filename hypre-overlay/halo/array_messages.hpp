// SPDX-License-Identifier: Apache-2.0 OR MIT
// Arrays of any length between ranks. What was sent must not change before `finish`.
#pragma once

#include "ep/halo/requests.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {

class ArrayMessages {
public:
    explicit ArrayMessages(Comm comm) : comm_(comm) {}

    template <class T>
    void send(Int rank, const Array<T> &items) {
        requests_.push_back({});
        mpi::start_send(items.data(), message_bytes(wide(items.size()), sizeof(T)), rank, tag,
                        comm_, &requests_.back());
    }

    // Appends.
    template <class T>
    void receive(Int rank, Array<T> &items) {
        const Int bytes = mpi::probe(rank, tag, comm_);
        items.resize(items.size() + bytes / sizeof(T));
        mpi::receive(items.end() - bytes / sizeof(T), bytes, rank, tag, comm_);
    }

    void finish() {
        wait_for_all(requests_);
        requests_.resize(0);
    }

private:
    static constexpr Int tag = 7707;

    Comm comm_;
    Array<MpiRequest> requests_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Arrays of any length between ranks. What was sent must not change before `finish`.
#pragma once

#include "ep/halo/requests.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/owned.hpp"

namespace hypre_ep {

class ArrayMessages {
public:
    explicit ArrayMessages(Comm comm) : comm_(comm) {}

    template <class T>
    void send(Int rank, const Array<T> &items) {
        size_t &count = counts_.add(items.size());
        start_send(rank, &count, sizeof count);
        if (count > 0) {
            start_send(rank, items.data(), message_bytes(wide(count), sizeof(T)));
        }
    }

    // Appends.
    template <class T>
    void receive(Int rank, Array<T> &items) {
        size_t count = 0;
        receive(rank, &count, sizeof count);
        items.resize(items.size() + count);
        if (count > 0) {
            receive(rank, items.end() - count, message_bytes(wide(count), sizeof(T)));
        }
    }

    // `all` gets `own`, and then what each of the `peers` gives in the same call.
    template <class T>
    void swap(const Array<Int> &peers, const Array<T> &own, Array<T> &all) {
        for (const Int peer : peers) {
            send(peer, own);
        }
        all.append(own.data(), own.size());
        for (const Int peer : peers) {
            receive(peer, all);
        }
        finish();
    }

    void finish() {
        wait_for_all(requests_);
        requests_.resize(0);
        counts_.clear();
    }

private:
    static constexpr Int tag = 7707;

    void start_send(Int rank, void *data, Int bytes) {
        requests_.push_back({});
        mpi::start_send(data, bytes, rank, tag, comm_, &requests_.back());
    }

    void receive(Int rank, void *data, Int bytes) const {
        MpiRequest request{};
        mpi::start_receive(data, bytes, rank, tag, comm_, &request);
        mpi::wait_all(&request, 1);
    }

    Comm comm_;
    OwnedList<size_t> counts_;
    Array<MpiRequest> requests_;
};

} // namespace hypre_ep

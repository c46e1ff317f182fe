// SPDX-License-Identifier: Apache-2.0 OR MIT
// Arrays of any length between ranks. What was sent must not change before `finish`.
#pragma once

#include "ep/halo/requests.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {

class ArrayMessages {
public:
    explicit ArrayMessages(MPI_Comm comm) : comm_(comm) {}

    template <class T>
    void send(HYPRE_Int rank, const Array<T> &items) {
        requests_.push_back({});
        hypre_MPI_Isend(items.data(), message_bytes(wide(items.size()), sizeof(T)), hypre_MPI_BYTE,
                        rank, tag, comm_, &requests_.back());
    }

    // Appends.
    template <class T>
    void receive(HYPRE_Int rank, Array<T> &items) {
        hypre_MPI_Status status;
        HYPRE_Int bytes = 0;
        hypre_MPI_Probe(rank, tag, comm_, &status);
        hypre_MPI_Get_count(&status, hypre_MPI_BYTE, &bytes);
        items.resize(items.size() + bytes / sizeof(T));
        hypre_MPI_Recv(items.end() - bytes / sizeof(T), bytes, hypre_MPI_BYTE, rank, tag, comm_,
                       &status);
    }

    void finish() {
        wait_for_all(requests_);
        requests_.resize(0);
    }

private:
    static constexpr HYPRE_Int tag = 7707;

    MPI_Comm comm_;
    Array<hypre_MPI_Request> requests_;
};

} // namespace hypre_ep

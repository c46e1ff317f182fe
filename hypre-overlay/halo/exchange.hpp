// SPDX-License-Identifier: Apache-2.0 OR MIT
// A halo exchange, planned once: three copy lists, and buffers that last.
#pragma once

#include "ep/halo/copy_list.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

// The values sent to or received from each neighbour lie side by side in one buffer.
template <class T>
class Exchange {
public:
    CopyList pack;
    CopyList unpack;
    CopyList local;

    // Both return where the message starts in its buffer.
    ptrdiff_t add_send(HYPRE_Int rank, ptrdiff_t values) { return add(sends_, rank, values); }
    ptrdiff_t add_receive(HYPRE_Int rank, ptrdiff_t values) { return add(receives_, rank, values); }

    // Call when the lists are complete. Nothing is allocated after it.
    void prepare(MPI_Comm comm) {
        comm_ = comm;
        send_buffer_.assign_zeros(end_of(sends_));
        receive_buffer_.assign_zeros(end_of(receives_));
        // Most matrices, and the vectors of a fused cycle, never exchange again.
        give_back_zeros(send_buffer_.data(), send_buffer_.size() * sizeof(T));
        give_back_zeros(receive_buffer_.data(), receive_buffer_.size() * sizeof(T));
        requests_.assign_zeros(sends_.size() + receives_.size());
        pack.allow_threads_if_independent(false);
        unpack.allow_threads_if_independent(false);
        local.allow_threads_if_independent(true);
    }

    void start(const T *from, T *to, bool accumulate, HYPRE_Int tag) {
        const Phase phase("Halo start");
        hypre_MPI_Request *request = requests_.data();
        for (const Message &message : receives_) {
            hypre_MPI_Irecv(receive_buffer_.data() + message.start, message.bytes(), hypre_MPI_BYTE,
                            message.rank, tag, comm_, request++);
        }
        pack.run(from, send_buffer_.data(), false);
        for (const Message &message : sends_) {
            hypre_MPI_Isend(send_buffer_.data() + message.start, message.bytes(), hypre_MPI_BYTE,
                            message.rank, tag, comm_, request++);
        }
        counters.messages += static_cast<long long>(sends_.size());
        local.run(from, to, accumulate);
    }

    void finish(T *to, bool accumulate) {
        const Phase phase("Halo finish");
        if (!requests_.empty()) {
            hypre_MPI_Waitall(static_cast<HYPRE_Int>(requests_.size()), requests_.data(),
                              hypre_MPI_STATUSES_IGNORE);
        }
        unpack.run(receive_buffer_.data(), to, accumulate);
    }

private:
    struct Message {
        HYPRE_Int rank;
        ptrdiff_t start;
        ptrdiff_t values;

        HYPRE_Int bytes() const { return static_cast<HYPRE_Int>(values * sizeof(T)); }
    };

    static ptrdiff_t end_of(const Array<Message> &messages) {
        return messages.empty() ? 0 : messages.back().start + messages.back().values;
    }

    static ptrdiff_t add(Array<Message> &messages, HYPRE_Int rank, ptrdiff_t values) {
        messages.push_back({rank, end_of(messages), values});
        return messages.back().start;
    }

    MPI_Comm comm_{};
    Array<Message> sends_;
    Array<Message> receives_;
    Array<T> send_buffer_;
    Array<T> receive_buffer_;
    Array<hypre_MPI_Request> requests_;
};

} // namespace hypre_ep

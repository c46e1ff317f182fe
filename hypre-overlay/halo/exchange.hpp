// SPDX-License-Identifier: Apache-2.0 OR MIT
// A halo exchange, planned once: copy lists, and buffers that last. Endpoints of one process copy
// from box to box instead, if the order of the copies cannot matter.
#pragma once

#include "ep/halo/direct.hpp"
#include "ep/halo/requests.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

// The values sent to or received from each neighbour lie side by side in one buffer.
template <class T>
class Exchange {
public:
    // The messages of one direction.
    class Side {
    public:
        // Returns where the message starts in its buffer. Its copies are added next.
        ptrdiff_t add_message(HYPRE_Int rank, ptrdiff_t values) {
            messages_.push_back({rank, end(), values, copies_.size(), false, {nullptr, 0, 0}});
            return messages_.back().start;
        }

        void add_copy(const Copy &copy) { copies_.push_back(with_long_rows(copy)); }

    private:
        friend class Exchange;

        struct Message {
            HYPRE_Int rank;
            ptrdiff_t start;
            ptrdiff_t values;
            size_t first_copy;
            bool in_process;
            DirectEnd<T> direct;

            HYPRE_Int bytes() const { return static_cast<HYPRE_Int>(values * sizeof(T)); }
        };

        ptrdiff_t end() const {
            return messages_.empty() ? 0 : messages_.back().start + messages_.back().values;
        }

        // Returns whether any neighbour shares the process.
        bool prepare(MPI_Comm comm) {
            // Most matrices, and the vectors of a fused cycle, never exchange again.
            buffer_.assign_zeros(end());
            give_back_zeros(buffer_.data(), buffer_.size() * sizeof(T));
            bool any_in_process = false;
            for (Message *message = messages_.begin(); message != messages_.end(); ++message) {
                const size_t last =
                    message + 1 == messages_.end() ? copies_.size() : message[1].first_copy;
                message->direct = {copies_.data() + message->first_copy, last - message->first_copy,
                                   message->start};
                message->in_process = shares_process(comm, message->rank);
                any_in_process = any_in_process || message->in_process;
            }
            list(all_, false);
            return any_in_process;
        }

        // The buffer holds zeros from the start.
        void list(CopyList &list, bool only_between_processes) const {
            for (const Message &message : messages_) {
                const DirectEnd<T> &end = message.direct;
                std::for_each(end.first, end.first + end.count, [&](const Copy &copy) {
                    if (copy.from.start != zeros.start &&
                        !(only_between_processes && message.in_process)) {
                        list.add(copy);
                    }
                });
            }
            list.allow_threads_if_independent(false);
        }

        const CopyList &buffered(bool direct) const { return direct ? between_processes_ : all_; }

        Array<Message> messages_;
        Array<Copy> copies_;
        CopyList all_;
        CopyList between_processes_;
        Array<T> buffer_;
    };

    Side sends;
    Side receives;
    CopyList local;

    // Call when the lists are complete.
    void prepare(MPI_Comm comm) {
        comm_ = comm;
        requests_.assign_zeros(sends.messages_.size() + receives.messages_.size());
        const bool sends_in_process = sends.prepare(comm);
        undecided_ = receives.prepare(comm) || sends_in_process;
        local.allow_threads_if_independent(true);
    }

    // Until `finish`, the cells that are sent must not change.
    void start(const T *from, T *to, bool accumulate, HYPRE_Int tag) {
        const Phase phase("Halo start");
        if (!accumulate && std::exchange(undecided_, false)) {
            decide_on_direct_copies();
        }
        const bool direct = may_copy_directly_ && !accumulate;
        hypre_MPI_Request *request = requests_.data();
        for (const auto &message : receives.messages_) {
            if (direct && message.in_process) {
                receive_scattered(message.direct, to, message.bytes(), message.rank, tag, comm_,
                                  request++);
            } else {
                hypre_MPI_Irecv(receives.buffer_.data() + message.start, message.bytes(),
                                hypre_MPI_BYTE, message.rank, tag, comm_, request++);
            }
        }
        sends.buffered(direct).run(from, sends.buffer_.data(), false);
        for (const auto &message : sends.messages_) {
            if (direct && message.in_process) {
                send_scattered(message.direct, from, message.bytes(), message.rank, tag, comm_,
                               request++);
            } else {
                hypre_MPI_Isend(sends.buffer_.data() + message.start, message.bytes(),
                                hypre_MPI_BYTE, message.rank, tag, comm_, request++);
            }
        }
        counters.messages += static_cast<long long>(sends.messages_.size());
        local.run(from, to, accumulate);
    }

    void poll() { poll_all(requests_); }

    void finish(T *to, bool accumulate) {
        const Phase phase("Halo finish");
        wait_for_all(requests_);
        receives.buffered(may_copy_directly_ && !accumulate)
            .run(receives.buffer_.data(), to, accumulate);
    }

private:
    // A direct copy happens at any time between start and finish.
    void decide_on_direct_copies() {
        Array<Copy> writing;
        Array<Copy> reading;
        for (Array<Copy> *list : {&writing, &reading}) {
            list->append(local.copies().data(), local.copies().size());
        }
        writing.append(receives.copies_.data(), receives.copies_.size());
        reading.append(sends.copies_.data(), sends.copies_.size());
        may_copy_directly_ = independent(writing, reading);
        if (may_copy_directly_) {
            sends.list(sends.between_processes_, true);
            receives.list(receives.between_processes_, true);
        }
    }

    MPI_Comm comm_{};
    Array<hypre_MPI_Request> requests_;
    bool undecided_ = false;
    bool may_copy_directly_ = false;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// A halo exchange, planned once: copy lists, and buffers from the endpoint's pool. Endpoints of one
// process copy from box to box instead, if the order of the copies cannot matter.
#pragma once

#include "ep/device/buffer.hpp"
#include "ep/halo/direct.hpp"
#include "ep/halo/requests.hpp"
#include "ep/runtime/phase.hpp"

#include <optional>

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

            HYPRE_Int bytes() const { return message_bytes(values, sizeof(T)); }
        };

        ptrdiff_t end() const {
            return messages_.empty() ? 0 : messages_.back().start + messages_.back().values;
        }

        void prepare(MPI_Comm comm) {
            copies_.shrink_to_fit();
            for (Message *message = messages_.begin(); message != messages_.end(); ++message) {
                const size_t last =
                    message + 1 == messages_.end() ? copies_.size() : message[1].first_copy;
                message->direct = {copies_.data() + message->first_copy, last - message->first_copy,
                                   message->start};
                message->in_process = shares_process(comm, message->rank);
                any_in_process_ = any_in_process_ || message->in_process;
            }
            if (!any_in_process_) {
                buffered_.assign(copies_, false);
            }
        }

        const Array<Copy> &copies() const { return any_in_process_ ? copies_ : buffered_.copies(); }

        // Lists the copies that pass through the buffer, and borrows that.
        T *open(bool direct) {
            if (any_in_process_ && std::exchange(listed_for_direct_, direct) != direct) {
                Array<Copy> copies;
                for (const Message &message : messages_) {
                    if (!(direct && message.in_process)) {
                        copies.append(message.direct.first, message.direct.count);
                    }
                }
                buffered_.assign(copies, false);
            }
            const size_t bytes = buffered_.copies().empty() ? 0 : end() * sizeof(T);
            return buffer_.emplace(device::Space::host, bytes).template as<T>();
        }

        Array<Message> messages_;
        Array<Copy> copies_; // kept only for direct copies
        bool any_in_process_ = false;
        CopyList buffered_;
        std::optional<bool> listed_for_direct_;
        std::optional<device::Buffer> buffer_;
    };

    Side sends;
    Side receives;
    CopyList local;

    // Call when the lists are complete.
    void prepare(MPI_Comm comm) {
        comm_ = comm;
        requests_.assign_zeros(sends.messages_.size() + receives.messages_.size());
        sends.prepare(comm);
        receives.prepare(comm);
        undecided_ = sends.any_in_process_ || receives.any_in_process_;
    }

    // Until `finish`, the cells that are sent must not change.
    void start(const T *from, T *to, bool accumulate, HYPRE_Int tag) {
        const Phase phase("Halo start");
        if (!accumulate && std::exchange(undecided_, false)) {
            decide_on_direct_copies();
        }
        const bool direct = may_copy_directly_ && !accumulate;
        T *outgoing = sends.open(direct);
        incoming_ = receives.open(direct);
        hypre_MPI_Request *request = requests_.data();
        for (const auto &message : receives.messages_) {
            if (direct && message.in_process) {
                receive_scattered(message.direct, to, message.bytes(), message.rank, tag, comm_,
                                  request++);
            } else {
                hypre_MPI_Irecv(incoming_ + message.start, message.bytes(), hypre_MPI_BYTE,
                                message.rank, tag, comm_, request++);
            }
        }
        sends.buffered_.run(from, outgoing, false);
        for (const auto &message : sends.messages_) {
            if (direct && message.in_process) {
                send_scattered(message.direct, from, message.bytes(), message.rank, tag, comm_,
                               request++);
            } else {
                hypre_MPI_Isend(outgoing + message.start, message.bytes(), hypre_MPI_BYTE,
                                message.rank, tag, comm_, request++);
            }
        }
        counters.messages += static_cast<long long>(sends.messages_.size());
        local.run(from, to, accumulate);
    }

    void poll() { poll_all(requests_); }

    void finish(T *to, bool accumulate) {
        const Phase phase("Halo finish");
        wait_for_all(requests_);
        receives.buffered_.run(incoming_, to, accumulate);
        sends.buffer_.reset();
        receives.buffer_.reset();
    }

private:
    // A direct copy happens at any time between start and finish.
    void decide_on_direct_copies() {
        Array<Copy> writing;
        Array<Copy> reading;
        for (Array<Copy> *list : {&writing, &reading}) {
            list->append(local.copies().data(), local.copies().size());
        }
        writing.append(receives.copies().data(), receives.copies().size());
        reading.append(sends.copies().data(), sends.copies().size());
        may_copy_directly_ = independent(writing, reading);
    }

    MPI_Comm comm_{};
    Array<hypre_MPI_Request> requests_;
    T *incoming_ = nullptr;
    bool undecided_ = false;
    bool may_copy_directly_ = false;
};

} // namespace hypre_ep

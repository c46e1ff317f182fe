// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where the endpoints of a process leave their messages for one of them. Posting takes no lock and
// never waits, and messages come out in the order of the sequence numbers that their senders took.
#pragma once

#include "ep/endpoints/messages/request.hpp"
#include "ep/runtime/threads.hpp"

namespace hypre_ep {

struct InboxMessage {
    Envelope envelope;
    Request *send; // null if the payload is enclosed
    char enclosed[32];
};

class Inbox {
public:
    Inbox();

    // For any thread. Returns true if the payload went along, so that `send` is complete.
    bool post(Request &send);

    // For the owner.
    template <class Take>
    void drain(const Take &take) {
        while (true) {
            const Slot &slot = slots_[next_sequence_ % slot_count];
            if (slot.stamp.load(std::memory_order_acquire) == next_sequence_ + 1) {
                take(slot.message);
            } else if (Request *send = has_overflow() ? next_from_overflow() : nullptr) {
                take(InboxMessage{send->envelope, send, {}});
            } else {
                return;
            }
            // Seldom, since senders must fetch the line again.
            if (++next_sequence_ % (slot_count / 8) == 0) {
                taken_.store(next_sequence_, std::memory_order_release);
            }
        }
    }

private:
    static constexpr uint64_t slot_count = 256;

    // A small message costs its receiver one cache miss.
    struct alignas(cache_line) Slot {
        InboxMessage message;
        std::atomic<uint64_t> stamp; // the message's sequence number, plus 1
    };

    bool has_overflow() const {
        return !waiting_.empty() || overflow_.load(std::memory_order_relaxed) != nullptr;
    }
    Request *next_from_overflow();

    Array<char> storage_;
    Slot *slots_;
    std::atomic<Request *> overflow_{nullptr}; // sends that found no slot, newest first

    [[maybe_unused]] char before_senders_[cache_line]{};
    std::atomic<uint64_t> posted_{0};
    std::atomic<uint64_t> taken_{0};
    [[maybe_unused]] char after_senders_[cache_line]{};

    uint64_t next_sequence_ = 0;
    Array<Request *> waiting_; // a heap of the overflow, by sequence number
};

} // namespace hypre_ep

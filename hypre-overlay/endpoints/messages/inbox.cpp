// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/messages/inbox.hpp"

namespace hypre_ep {

Inbox::Inbox()
    : storage_((slot_count + 1) * sizeof(Slot)),
      slots_(reinterpret_cast<Slot *>(
          storage_.data() + -reinterpret_cast<uintptr_t>(storage_.data()) % cache_line)) {}

bool Inbox::post(Request &send) {
    const uint64_t sequence = posted_.fetch_add(1, std::memory_order_relaxed);
    if (sequence - taken_.load(std::memory_order_acquire) >= slot_count) {
        send.sequence = sequence;
        push_atomically(overflow_, send);
        return false;
    }
    Slot &slot = slots_[sequence % slot_count];
    const bool encloses = send.scatter == nullptr &&
                          send.envelope.bytes <= static_cast<int>(sizeof slot.message.enclosed);
    slot.message.envelope = send.envelope;
    slot.message.send = encloses ? nullptr : &send;
    if (encloses) {
        copy_payload(send.buffer, send.envelope.bytes, slot.message.enclosed);
    }
    slot.stamp.store(sequence + 1, std::memory_order_release);
    return encloses;
}

Request *Inbox::next_from_overflow() {
    const auto later = [](const Request *a, const Request *b) { return a->sequence > b->sequence; };
    for (Request *send = overflow_.exchange(nullptr, std::memory_order_acquire); send != nullptr;
         send = send->next) {
        waiting_.push_back(send);
        std::push_heap(waiting_.begin(), waiting_.end(), later);
    }
    if (waiting_.empty() || waiting_[0]->sequence != next_sequence_) {
        return nullptr;
    }
    std::pop_heap(waiting_.begin(), waiting_.end(), later);
    return waiting_.pop_back();
}

} // namespace hypre_ep

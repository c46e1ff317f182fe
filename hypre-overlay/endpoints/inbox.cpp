// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/inbox.hpp"

namespace hypre_ep {

Inbox::Inbox()
    : storage_((slot_count + 1) * sizeof(Slot)),
      slots_(reinterpret_cast<Slot *>(
          storage_.data() + -reinterpret_cast<uintptr_t>(storage_.data()) % cache_line)) {}

bool Inbox::post(Request &send) {
    const uint64_t ticket = tickets_drawn_.fetch_add(1, std::memory_order_relaxed);
    if (ticket - tickets_done_.load(std::memory_order_acquire) >= slot_count) {
        send.ticket = ticket;
        push_atomically(overflow_, send);
        return false;
    }
    Slot &slot = slots_[ticket % slot_count];
    const bool encloses = send.scatter == nullptr &&
                          send.envelope.bytes <= static_cast<int>(sizeof slot.letter.enclosed);
    slot.letter.envelope = send.envelope;
    slot.letter.send = encloses ? nullptr : &send;
    if (encloses) {
        copy_payload(send.buffer, send.envelope.bytes, slot.letter.enclosed);
    }
    slot.stamp.store(ticket + 1, std::memory_order_release);
    return encloses;
}

Request *Inbox::next_from_overflow() {
    const auto later = [](const Request *a, const Request *b) { return a->ticket > b->ticket; };
    for (Request *send = overflow_.exchange(nullptr, std::memory_order_acquire); send != nullptr;
         send = send->next) {
        waiting_.push_back(send);
        std::push_heap(waiting_.begin(), waiting_.end(), later);
    }
    if (waiting_.empty() || waiting_[0]->ticket != next_ticket_) {
        return nullptr;
    }
    std::pop_heap(waiting_.begin(), waiting_.end(), later);
    return waiting_.pop_back();
}

} // namespace hypre_ep

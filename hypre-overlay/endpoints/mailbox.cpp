// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/mailbox.hpp"

#include "ep/runtime/messages.hpp"

namespace hypre_ep {
namespace {

// An early message up to this size is set aside, so that its sender may go on, as under MPI.
constexpr int eager_bytes = 4096;

bool matches(int source, int tag, const Envelope &message) {
    return (source == hypre_MPI_ANY_SOURCE || source == message.source) &&
           (tag == hypre_MPI_ANY_TAG || tag == message.tag);
}

void copy_bytes(const void *from, int bytes, void *to) {
    std::copy_n(static_cast<const char *>(from), bytes, static_cast<char *>(to));
}

void accept(Request &receive, const Envelope &message) {
    if (message.bytes > receive.envelope.bytes) {
        abort_job(
            "a message of %d bytes from endpoint %d, with tag %d, does not fit a receive of %d",
            message.bytes, message.source, message.tag, receive.envelope.bytes);
    }
    receive.envelope = message;
    receive.matched.store(true, std::memory_order_relaxed);
}

// The sender may reuse `send` from the moment that it is marked.
void complete_send(Request &send, void *target) {
    copy_bytes(send.buffer, send.envelope.bytes, target);
    send.matched.store(true, std::memory_order_release);
}

} // namespace

Mailbox::~Mailbox() {
    for (Request *request : requests_) {
        destroy(request);
    }
}

void Mailbox::open(int index, Network &network, Mailbox *const *neighbours) {
    rank_ = network.first_local_rank() + index;
    network_ = &network;
    neighbours_ = neighbours;
    port_.open(network, index);
}

Request &Mailbox::send(const void *buffer, int bytes, int destination, int tag) {
    Request &send = acquire();
    send.envelope = {rank_, tag, bytes};
    send.buffer = const_cast<void *>(buffer);
    if (network_->is_local(destination)) {
        std::atomic<Request *> &inbox =
            neighbours_[destination - network_->first_local_rank()]->inbox_;
        send.next = nullptr;
        while (!inbox.compare_exchange_weak(send.next, &send, std::memory_order_release,
                                            std::memory_order_relaxed)) {
        }
    } else {
        port_.send(send, destination);
        send.matched.store(true, std::memory_order_relaxed);
    }
    return send;
}

Request &Mailbox::receive(void *buffer, int capacity, int source, int tag) {
    Request &receive = acquire();
    receive.envelope = {source, tag, capacity};
    receive.buffer = buffer;
    Request *early =
        unexpected_.take([=](const Envelope &message) { return matches(source, tag, message); });
    if (early == nullptr) {
        posted_.push(receive);
        return receive;
    }
    accept(receive, early->envelope);
    if (early->origin != nullptr) {
        complete_send(*early->origin, buffer);
        release(*early);
    } else {
        receive.origin = early;
    }
    return receive;
}

const Envelope *Mailbox::probe(int source, int tag) const {
    const Request *early =
        unexpected_.find([=](const Envelope &message) { return matches(source, tag, message); });
    return early != nullptr ? &early->envelope : nullptr;
}

void Mailbox::progress() {
    if (inbox_.load(std::memory_order_relaxed) != nullptr) {
        Request *oldest = nullptr;
        for (Request *send = inbox_.exchange(nullptr, std::memory_order_acquire);
             send != nullptr;) {
            oldest = std::exchange(send, std::exchange(send->next, oldest));
        }
        while (oldest != nullptr) {
            take_from_neighbour(*std::exchange(oldest, oldest->next));
        }
    }
    Envelope envelope{};
    const char *payload = nullptr;
    while (port_.poll(envelope, payload)) {
        take_from_network(envelope, payload);
    }
}

void Mailbox::take_from_neighbour(Request &send) {
    if (Request *receive = match_posted(send.envelope)) {
        complete_send(send, receive->buffer);
        return;
    }
    Request &early = store_unexpected(send.envelope);
    if (send.envelope.bytes <= eager_bytes) {
        early.staging.resize(send.envelope.bytes);
        complete_send(send, early.staging.data());
    } else {
        early.origin = &send;
    }
}

// `payload` is null if it travels apart from its envelope.
void Mailbox::take_from_network(const Envelope &envelope, const char *payload) {
    Request *target = match_posted(envelope);
    if (target == nullptr) {
        target = &store_unexpected(envelope);
        target->staging.resize(envelope.bytes);
        target->buffer = target->staging.data();
    }
    if (payload != nullptr) {
        copy_bytes(payload, envelope.bytes, target->buffer);
    } else {
        port_.fetch_payload(*target);
    }
}

Request *Mailbox::match_posted(const Envelope &envelope) {
    Request *receive = posted_.take(
        [&](const Envelope &wanted) { return matches(wanted.source, wanted.tag, envelope); });
    if (receive != nullptr) {
        accept(*receive, envelope);
    }
    return receive;
}

Request &Mailbox::store_unexpected(const Envelope &envelope) {
    Request &early = acquire();
    early.envelope = envelope;
    unexpected_.push(early);
    return early;
}

bool Mailbox::finished(Request &request) {
    if (!request.matched.load(std::memory_order_acquire) || !port_.transfers_done(request)) {
        return false;
    }
    if (Request *early = request.origin) {
        if (!port_.transfers_done(*early)) {
            return false;
        }
        copy_bytes(early->staging.data(), early->envelope.bytes, request.buffer);
        request.origin = nullptr;
        release(*early);
    }
    return true;
}

Request &Mailbox::acquire() {
    if (unused_ == nullptr) {
        unused_ = create<Request>();
        unused_->id = requests_.size();
        requests_.push_back(unused_);
    }
    Request &request = *std::exchange(unused_, unused_->next);
    request.matched.store(false, std::memory_order_relaxed);
    request.origin = nullptr;
    request.in_use = true;
    return request;
}

void Mailbox::release(Request &request) {
    request.in_use = false;
    request.next = std::exchange(unused_, &request);
}

Request *Mailbox::request_with_id(size_t id) const {
    return id < requests_.size() && requests_[id]->in_use ? requests_[id] : nullptr;
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/messages/mailbox.hpp"

#include "ep/runtime/messages.hpp"

namespace hypre_ep {
namespace {

// An early message up to this size is set aside, so that its sender may go on, as under MPI.
constexpr int eager_bytes = 4096;

bool matches(const Envelope &wanted, const Envelope &message) {
    return wanted.context == message.context &&
           (wanted.source == hypre_MPI_ANY_SOURCE || wanted.source == message.source) &&
           (wanted.tag == hypre_MPI_ANY_TAG || wanted.tag == message.tag);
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
void complete_send(Request &send, const Request &target) {
    deliver(send.scatter, send.source.exchange(nullptr, std::memory_order_acquire),
            send.envelope.bytes, target);
    send.matched.store(true, std::memory_order_release);
}

} // namespace

Mailbox::~Mailbox() {
    for (Request *request : requests_) {
        Network::abandon_transfers(*request);
    }
}

void Mailbox::open(int index, Network &network, Mailbox *const *neighbours) {
    network_ = &network;
    neighbours_ = neighbours;
    port_.open(network, index);
}

Request &Mailbox::send(const void *buffer, const Envelope &envelope, int destination,
                       const Scatter *scatter) {
    Request &send = acquire();
    send.scatter = scatter;
    send.envelope = envelope;
    send.buffer = const_cast<void *>(buffer);
    send.source.store(buffer, std::memory_order_relaxed);
    send.peer = destination;
    if (!network_->is_local(destination)) {
        port_.send(send);
    } else if (!neighbours_[destination - network_->first_local_rank()]->inbox_.post(send)) {
        return send;
    }
    send.matched.store(true, std::memory_order_relaxed);
    return send;
}

void Mailbox::leave_buffer(Request &send) {
    if (send.matched.load(std::memory_order_acquire)) {
        return;
    }
    send.staging.resize(send.envelope.bytes);
    copy_payload(send.buffer, send.envelope.bytes, send.staging.data());
    const void *untaken = send.buffer;
    if (!send.source.compare_exchange_strong(untaken, send.staging.data())) {
        wait_until(send.peer, [&] { return send.matched.load(std::memory_order_acquire); });
    }
}

Request &Mailbox::receive(void *buffer, const Envelope &wanted, int peer, const Scatter *scatter) {
    Request &receive = acquire();
    receive.scatter = scatter;
    receive.envelope = wanted;
    receive.buffer = buffer;
    receive.peer = peer;
    Request *early =
        unexpected_.take([&](const Envelope &message) { return matches(wanted, message); });
    if (early == nullptr) {
        posted_.push(receive);
        return receive;
    }
    accept(receive, early->envelope);
    if (early->origin != nullptr) {
        complete_send(*early->origin, receive);
        release(*early);
    } else {
        receive.origin = early;
    }
    return receive;
}

const Envelope *Mailbox::probe(const Envelope &wanted) const {
    const Request *early =
        unexpected_.find([&](const Envelope &message) { return matches(wanted, message); });
    return early != nullptr ? &early->envelope : nullptr;
}

void Mailbox::progress() {
    inbox_.drain([this](const InboxMessage &message) {
        if (message.send != nullptr) {
            take_from_neighbour(*message.send);
        } else {
            deliver(nullptr, message.enclosed, message.envelope.bytes, place_for(message.envelope));
        }
    });
    Envelope envelope{};
    const char *payload = nullptr;
    while (port_.poll(envelope, payload)) {
        Request &target = place_for(envelope);
        if (payload != nullptr) {
            copy_payload(payload, envelope.bytes, target.buffer);
        } else {
            port_.fetch_payload(target);
        }
    }
}

void Mailbox::take_from_neighbour(Request &send) {
    if (send.envelope.bytes <= eager_bytes && send.scatter == nullptr) {
        complete_send(send, place_for(send.envelope));
    } else if (Request *receive = match_posted(send.envelope)) {
        complete_send(send, *receive);
    } else {
        store_unexpected(send.envelope).origin = &send;
    }
}

// The receive that matches, or else storage until one does.
Request &Mailbox::place_for(const Envelope &envelope) {
    if (Request *receive = match_posted(envelope)) {
        return *receive;
    }
    Request &early = store_unexpected(envelope);
    early.staging.resize(envelope.bytes);
    early.buffer = early.staging.data();
    return early;
}

Request *Mailbox::match_posted(const Envelope &envelope) {
    Request *receive =
        posted_.take([&](const Envelope &wanted) { return matches(wanted, envelope); });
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
    if (!request.matched.load(std::memory_order_acquire) || !Network::transfers_done(request)) {
        return false;
    }
    if (Request *early = request.origin) {
        if (!Network::transfers_done(*early)) {
            return false;
        }
        deliver(nullptr, early->staging.data(), early->envelope.bytes, request);
        request.origin = nullptr;
        release(*early);
    }
    return true;
}

Request &Mailbox::acquire() {
    if (unused_ == nullptr) {
        unused_ = &requests_.add();
    }
    Request &request = *std::exchange(unused_, unused_->next);
    request.matched.store(false, std::memory_order_relaxed);
    request.origin = nullptr;
    request.scatter = nullptr;
    return request;
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Point-to-point messages of one endpoint, with MPI's rules for matching and order. Only the
// endpoint's own thread matches, so nothing here takes a lock.
#pragma once

#include "ep/endpoints/messages/inbox.hpp"
#include "ep/endpoints/messages/port.hpp"
#include "ep/endpoints/messages/wait_monitor.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

class Mailbox {
public:
    ~Mailbox();

    // `neighbours` are the mailboxes of this process, this one included.
    void open(int index, Network &network, Mailbox *const *neighbours);

    // `destination` and `peer` are ranks in the set.
    Request &send(const void *buffer, const Envelope &envelope, int destination,
                  const Scatter *scatter = nullptr);
    Request &receive(void *buffer, const Envelope &wanted, int peer,
                     const Scatter *scatter = nullptr);

    // After this, no neighbour reads the caller's buffer. ParaSails frees a send's request and soon
    // its buffer, which MPI forgives because it has copied a small message already.
    void leave_buffer(Request &send);

    // The first message that such a receive would match, or null. It stays where it is.
    const Envelope *probe(const Envelope &wanted) const;

    // Takes in the messages that have arrived. Every wait must keep calling it.
    void progress();

    bool finished(Request &request);
    void release(Request &request) { request.next = std::exchange(unused_, &request); }

    template <class Condition>
    void wait_until(int peer, const Condition &condition) {
        polling_.reset(); // the polls before a wait were no spin
        if (condition()) {
            return;
        }
        const Waiting waiting;
        WaitMonitor monitor;
        for (progress(); !condition(); progress()) {
            monitor.pause(peer);
        }
    }

    void wait_and_release(Request &request) {
        wait_until(request.peer, [&] { return finished(request); });
        release(request);
    }

    // hypre also spins on Test and Iprobe itself; such a loop has to yield too.
    void note_poll(bool succeeded, int peer) {
        succeeded ? polling_.reset() : polling_.pause(peer);
    }

private:
    Request &acquire();
    void take_from_neighbour(Request &send);
    Request &place_for(const Envelope &envelope);
    Request &store_unexpected(const Envelope &envelope);
    Request *match_posted(const Envelope &envelope);

    Inbox inbox_;
    Network *network_ = nullptr;
    Mailbox *const *neighbours_ = nullptr;
    Port port_;
    RequestQueue posted_;
    RequestQueue unexpected_;
    OwnedList<Request> requests_;
    Request *unused_ = nullptr;
    WaitMonitor polling_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Point-to-point messages of one endpoint, with MPI's rules for matching and order. Only the
// endpoint's own thread matches, so nothing here takes a lock.
#pragma once

#include "ep/endpoints/network.hpp"
#include "ep/endpoints/request.hpp"
#include "ep/runtime/threads.hpp"

namespace hypre_ep {

class Mailbox {
public:
    ~Mailbox();

    // `neighbours` are the mailboxes of this process, this one included.
    void open(int index, Network &network, Mailbox *const *neighbours);

    int rank() const { return rank_; }

    Request &send(const void *buffer, int bytes, int destination, int tag);
    Request &receive(void *buffer, int capacity, int source, int tag);

    // The first message that such a receive would match, or null. It stays where it is.
    const Envelope *probe(int source, int tag) const;

    // Takes in the messages that have arrived. Every wait must keep calling it.
    void progress();

    bool finished(Request &request);
    void release(Request &request);
    Request *request_with_id(size_t id) const;

    template <class Condition>
    void wait_until(const Condition &condition) {
        Backoff backoff;
        while (!condition()) {
            progress();
            if (condition()) {
                return;
            }
            backoff.pause();
        }
    }

    // hypre also spins on Test and Iprobe itself; such a loop has to yield too.
    void note_poll(bool succeeded) { succeeded ? polling_.reset() : polling_.pause(); }

private:
    Request &acquire();
    void take_from_neighbour(Request &send);
    void take_from_network(const Envelope &envelope, const char *payload);
    Request &store_unexpected(const Envelope &envelope);
    Request *match_posted(const Envelope &envelope);

    // Neighbours push their sends here, newest first.
    std::atomic<Request *> inbox_{nullptr};
    [[maybe_unused]] char padding_[cache_line]{};

    int rank_ = 0;
    Network *network_ = nullptr;
    Mailbox *const *neighbours_ = nullptr;
    Port port_;
    RequestQueue posted_;
    RequestQueue unexpected_;
    Array<Request *> requests_;
    Request *unused_ = nullptr;
    Backoff polling_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/endpoint.hpp"
#include "ep/runtime/messages.hpp"

#include <cstdio>

namespace hypre_ep {
namespace {

constexpr int seconds_after_misuse = 10;

using Text = char[96];

void describe_peer(const EndpointSet &set, int peer, Text &text) {
    if (peer < 0) {
        snprintf(text, sizeof text, "%s",
                 peer == any_endpoint ? "a message from any endpoint" : "the other processes");
    } else {
        snprintf(text, sizeof text, "endpoint %d, in process %d", peer,
                 set.network.process_of(peer));
    }
}

// Names the peer if it is absent, and else the first that is: the peer may be waiting for that one.
void describe_absence(const EndpointSet &set, int peer, Text &text) {
    text[0] = '\0';
    for (const Endpoint *other : set.endpoints) {
        const Presence presence = other->presence.load(std::memory_order_relaxed);
        const int rank = set.network.first_local_rank() + other->index;
        if (presence != Presence::attached && (text[0] == '\0' || rank == peer)) {
            snprintf(text, sizeof text, "; endpoint %d %s", rank,
                     presence == Presence::never_attached ? "has never attached" : "has detached");
        }
    }
}

// Endpoints that sum over a plain communicator and exchange over their own fall out of step.
bool may_wait_for_ever(const Endpoint &endpoint) {
    return endpoint.error_is_pending || (endpoint.misuses_communicator && has_generic_error());
}

} // namespace

// As a rule it only warns, since the peer may be late and no more.
void WaitMonitor::check_the_time(int peer) {
    const int limit = settings().wait_seconds;
    since_ = since_ < 0 ? seconds_now() : since_;
    const double waited = seconds_now() - since_;
    const int last = limit == 0 ? seconds_after_misuse : std::min(limit, seconds_after_misuse);
    if (waited >= last && may_wait_for_ever(*attached_endpoint)) {
        abort_job("endpoint %d has waited %d s after the error about a plain communicator, and "
                  "might wait for ever",
                  attached_endpoint->whole.rank, last);
    }
    if (warned_ || limit == 0 || waited < limit) {
        return;
    }
    warned_ = true;
    Text awaited;
    Text absence;
    describe_peer(*attached_endpoint->set, peer, awaited);
    describe_absence(*attached_endpoint->set, peer, absence);
    warn("endpoint %d has waited %d s for %s%s", attached_endpoint->whole.rank, limit, awaited,
         absence);
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/exchange.hpp"

#include "ep/halo/requests.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

void Exchange::start(const ExchangePlan &plan, Transport &transport, HYPRE_Int tag) {
    HYPRE_EP_ASSERT(!is_running());
    transport_ = &transport;
    requests_.resize(plan.receives.size() + plan.sends.size());
    hypre_MPI_Request *request = requests_.data();
    const auto post = [&](const Message &message, bool is_sent) {
        const auto [data, scatter] = transport.payload(message, is_sent);
        const HYPRE_Int bytes = message_bytes(message.values, transport.value_size);
        if (scatter != nullptr) {
            (is_sent ? send_scattered : receive_scattered)(*scatter, data, bytes, message.rank, tag,
                                                           plan.comm, request++);
        } else {
            (is_sent ? hypre_MPI_Isend : hypre_MPI_Irecv)(data, bytes, hypre_MPI_BYTE, message.rank,
                                                          tag, plan.comm, request++);
        }
    };

    counters.exchanges += requests_.empty() ? 0 : 1;
    for (const Message &message : plan.receives) {
        post(message, false);
    }
    transport.pack();
    if (!plan.sends.empty()) {
        const Phase phase(transport.sending_phase);
        for (const Message &message : plan.sends) {
            post(message, true);
        }
        counters.messages += static_cast<long long>(plan.sends.size());
    }
    transport.copy_locally();
}

void Exchange::poll() {
    HYPRE_Int done = 0;
    if (!requests_.empty()) {
        hypre_MPI_Testall(static_cast<HYPRE_Int>(requests_.size()), requests_.data(), &done,
                          hypre_MPI_STATUSES_IGNORE);
    }
}

void Exchange::finish() {
    HYPRE_EP_ASSERT(is_running());
    {
        const Phase phase(transport_->waiting_phase);
        wait_for_all(requests_);
    }
    std::exchange(transport_, nullptr)->unpack();
}

} // namespace hypre_ep

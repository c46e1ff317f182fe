// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/exchange.hpp"

#include "ep/halo/requests.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

void Exchange::start(const ExchangePlan &plan, Transport &transport, Int tag) {
    HYPRE_EP_ASSERT(!is_running());
    transport_ = &transport;
    requests_.resize(plan.receives.size() + plan.sends.size());
    MpiRequest *request = requests_.data();
    const auto post = [&](const Message &message, bool is_sent) {
        const auto [data, scatter] = transport.payload(message, is_sent);
        const Int bytes = message_bytes(message.values, transport.value_size);
        if (scatter != nullptr) {
            (is_sent ? send_scattered : receive_scattered)(*scatter, data, bytes, message.rank, tag,
                                                           plan.comm, request++);
        } else {
            (is_sent ? mpi::start_send : mpi::start_receive)(data, bytes, message.rank, tag,
                                                             plan.comm, request++);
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
    if (!requests_.empty()) {
        mpi::test_all(requests_.data(), static_cast<Int>(requests_.size()));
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

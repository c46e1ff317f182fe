// SPDX-License-Identifier: Apache-2.0 OR MIT
// The engine of every ghost exchange. It posts and completes a plan's messages, and leaves it to a
// transport to say where their values are and to move them there.
#pragma once

#include "ep/halo/plan.hpp"
#include "ep/runtime/owned.hpp"

namespace hypre_ep {

// Where a message's values are.
struct Payload {
    void *data;
    const Scatter *scatter; // null if they are contiguous
};

class Transport : public Interface {
public:
    virtual void pack() = 0;
    virtual void copy_locally() {}
    virtual void unpack() {}

    // `message` is one of the plan's own.
    virtual Payload payload(const Message &message, bool /*is_sent*/) const {
        return {static_cast<char *>(buffer) + message.start * value_size, nullptr};
    }

    void *buffer = nullptr;
    size_t value_size = 0;
    const char *sending_phase = "Halo start";
    const char *waiting_phase = "Halo finish";
};

class Exchange {
public:
    // Until `finish`, the plan and the transport must last, and what is sent must not change.
    void start(const ExchangePlan &plan, Transport &transport, Int tag);
    // Most MPIs move a large message only inside their calls.
    void poll();
    void finish();

    bool is_running() const { return transport_ != nullptr; }

private:
    Transport *transport_ = nullptr;
    Array<MpiRequest> requests_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Moves a copy plan's values on the host, through a buffer from the endpoint's pool.
#pragma once

#include "ep/device/buffer.hpp"
#include "ep/halo/exchange.hpp"
#include "ep/halo/transports/copy_list.hpp"
#include "ep/runtime/phase.hpp"

#include <optional>

namespace hypre_ep {

template <class T>
class HostTransport : public Transport {
public:
    explicit HostTransport(CopyPlan &plan) : plan_(plan) {
        value_size = sizeof(T);
        local_.assign(plan.local, plan.in_place);
        // An EndpointTransport chooses among the copies.
        if (!plan.has_endpoint_peers) {
            packing_.assign(plan.packing, false);
            unpacking_.assign(plan.unpacking, false);
        }
    }

    // For the plan whose copies `other` has taken.
    template <class Other>
    explicit HostTransport(const HostTransport<Other> &other) : plan_(other.plan_) {
        value_size = sizeof(T);
        local_.copy_from(other.local_);
        packing_.copy_from(other.packing_);
        unpacking_.copy_from(other.unpacking_);
    }

    // Call before each exchange. With `accumulate`, values are added to `to`.
    virtual void bind(const T *from, T *to, bool accumulate) {
        from_ = from;
        to_ = to;
        accumulate_ = accumulate;
        buffer = loan_.emplace(device::Space::host, buffered_values() * sizeof(T)).template as<T>();
    }

    void pack() override { packing_.run(from_, static_cast<T *>(buffer), false); }
    void copy_locally() override { local_.run(from_, to_, accumulate_); }

    void unpack() override {
        const Phase phase(waiting_phase);
        unpacking_.run(static_cast<T *>(buffer), to_, accumulate_);
        loan_.reset();
    }

protected:
    virtual ptrdiff_t buffered_values() const { return plan_.buffer_size; }

    CopyPlan &plan_;
    CopyList packing_;
    CopyList unpacking_;
    CopyList local_;
    const T *from_ = nullptr;
    T *to_ = nullptr;

private:
    template <class Other>
    friend class HostTransport;

    bool accumulate_ = false;
    std::optional<device::Buffer> loan_;
};

} // namespace hypre_ep

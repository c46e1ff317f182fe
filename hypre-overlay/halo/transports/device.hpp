// SPDX-License-Identifier: Apache-2.0 OR MIT
// Moves a copy plan's values on a device: at most one launch to pack, one to copy locally and one
// to unpack. Unless MPI takes device memory, messages are staged through the host.
#pragma once

#include "ep/device/buffer.hpp"
#include "ep/halo/exchange.hpp"
#include "ep/halo/transports/copy_kernel.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

// A plan whose sends lie before its receives, with its copies on the device.
struct DevicePlan : CopyPlan {
    void upload() {
        outgoing_size = sends.empty() ? 0 : sends.back().start + sends.back().values;
        pack.upload_independent(packing);
        copy_locally.upload(local, in_place);
        unpack.upload(unpacking, false);
        for (Array<Copy> *uploaded : {&packing, &local, &unpacking}) {
            uploaded->assign_zeros(0);
        }
    }

    ptrdiff_t outgoing_size = 0;
    CopyKernel pack;
    CopyKernel copy_locally;
    CopyKernel unpack;
};

// It serves one exchange. A plan may have several under way.
class DeviceTransport : public Transport {
public:
    using Value = HYPRE_Complex;

    DeviceTransport(const DevicePlan &plan, const Value *from, Value *to, bool accumulate)
        : plan_(plan), from_(from), to_(to), accumulate_(accumulate),
          is_staged_(!device::mpi_takes_device_memory()),
          on_device_(device::Space::device, plan.buffer_size * sizeof(Value)),
          pinned_(device::Space::pinned, is_staged_ ? plan.buffer_size * sizeof(Value) : 0) {
        buffer = is_staged_ ? pinned_.as<Value>() : for_kernels();
        value_size = sizeof(Value);
        // Packing ends with a wait, and the buffers' last borrower may use them until then.
        packs_before_receiving = true;
        waiting_phase = "Halo wait";
    }

    void pack() override {
        if (plan_.buffer_size > 0) {
            const Phase phase("Halo pack");
            plan_.pack.run(from_, for_kernels(), false);
            device::copy(for_kernels(), is_staged_ ? plan_.outgoing_size * value_size : 0, buffer);
            device::wait();
        }
    }

    void copy_locally() override {
        const Phase phase("Halo local copy");
        plan_.copy_locally.run(from_, to_, accumulate_);
    }

    void unpack() override {
        const Phase phase("Halo unpack");
        const ptrdiff_t first = plan_.outgoing_size;
        device::copy(static_cast<Value *>(buffer) + first,
                     is_staged_ ? (plan_.buffer_size - first) * value_size : 0,
                     for_kernels() + first);
        plan_.unpack.run(for_kernels(), to_, accumulate_);
    }

protected:
    Value *for_kernels() const { return on_device_.as<Value>(); }

private:
    const DevicePlan &plan_;
    const Value *from_;
    Value *to_;
    bool accumulate_;
    bool is_staged_;
    device::Buffer on_device_;
    device::Buffer pinned_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Moves a copy plan's values on a device: one launch to pack, one to copy locally and one to
// unpack. Unless MPI takes device memory, all messages are staged through the host together.
#pragma once

#include "ep/device/program.hpp"
#include "ep/halo/exchange.hpp"
#include "ep/halo/transports/copy_kernel.hpp"
#include "ep/runtime/phase.hpp"

#include <optional>

namespace hypre_ep {

// A plan whose sends lie before its receives, with its copies on the device.
struct DevicePlan : CopyPlan {
    // For any copies.
    void upload() {
        copy_locally.upload(local, in_place);
        unpack.upload(unpacking, false);
        finish_upload();
    }

    // See CopyKernel for the rounds. Without any, no cell is written twice.
    void upload_in_rounds(const Array<int> &local_rounds, const Array<int> &unpacking_rounds) {
        copy_locally.upload_in_rounds(local, local_rounds);
        unpack.upload_in_rounds(unpacking, unpacking_rounds);
        finish_upload();
    }

    ptrdiff_t outgoing_size = 0;
    CopyKernel pack;
    CopyKernel copy_locally;
    CopyKernel unpack;

private:
    void finish_upload() {
        outgoing_size = sends.empty() ? 0 : sends.back().start + sends.back().values;
        pack.upload_in_rounds(packing, {});
        for (Array<Copy> *uploaded : {&packing, &local, &unpacking}) {
            uploaded->assign_zeros(0);
        }
    }
};

// It serves one exchange. A plan may have several under way.
template <class T>
class DeviceTransport : public Transport {
public:
    DeviceTransport(const DevicePlan &plan, const T *from, T *to, bool accumulate)
        : plan_(plan), from_(from), to_(to), accumulate_(accumulate),
          bytes_(plan.buffer_size * sizeof(T)), is_small_(bytes_ <= most_small_bytes),
          is_direct_(!is_small_ && device::mpi_takes_device_memory()),
          for_mpi_(is_direct_ ? device::Space::device : device::Space::pinned, bytes_, true),
          staging_(device::Space::device, is_staged() ? bytes_ : 0) {
        buffer = for_mpi_.as<T>();
        value_size = sizeof(T);
        waiting_phase = "Halo wait";
    }

    void pack() override {
        if (plan_.outgoing_size > 0) {
            const Phase phase("Halo pack");
            plan_.pack.run(from_, for_kernels(), false);
            device::copy(for_kernels(), is_staged() ? plan_.outgoing_size * value_size : 0, buffer);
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
        device::copy(for_mpi_.as<T>() + first,
                     is_staged() ? (plan_.buffer_size - first) * value_size : 0,
                     for_kernels() + first);
        plan_.unpack.template run<T>(for_kernels(), to_, accumulate_);
    }

protected:
    T *for_kernels() const { return (is_staged() ? staging_ : for_mpi_).template as<T>(); }

private:
    // Kernels write and read so few values in the host's memory: that is quicker than a copy, or
    // than MPI's own for each message.
    static constexpr size_t most_small_bytes = 32768;

    bool is_staged() const { return !is_small_ && !is_direct_; }

    const DevicePlan &plan_;
    const T *from_;
    T *to_;
    bool accumulate_;
    size_t bytes_;
    bool is_small_;
    bool is_direct_;
    device::Buffer for_mpi_;
    device::Buffer staging_;
};

// One exchange at a time, which a program may record. Without messages it needs no host.
template <class T>
class DeviceExchange {
public:
    void start(const DevicePlan &plan, const T *from, T *to, bool accumulate) {
        has_messages_ = plan.buffer_size > 0;
        if (!has_messages_) {
            const Phase phase("Halo local copy");
            plan.copy_locally.run(from, to, accumulate);
            return;
        }
        device::on_host([this, &plan, from, to, accumulate] {
            exchange_.start(plan, transport_.emplace(plan, from, to, accumulate), 0);
        });
    }

    void finish() {
        if (has_messages_) {
            device::on_host([this] {
                exchange_.finish();
                transport_.reset();
            });
        }
    }

    void run(const DevicePlan &plan, const T *from, T *to) {
        start(plan, from, to, false);
        finish();
    }

private:
    bool has_messages_ = false;
    std::optional<DeviceTransport<T>> transport_;
    Exchange exchange_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/halo/device_exchange.hpp"

#include "ep/adapter/halo/entries.hpp"
#include "ep/adapter/halo/prefix.hpp"

namespace hypre_ep {

namespace {

using Value = HYPRE_Complex;

// Plans what is known before the first messages, and writes their prefixes as the buffer has them.
void plan_first_exchange(hypre_CommPkg &package, DevicePlan &plan, Array<Value> &prefixes) {
    plan.comm = package.comm;
    plan_sends(package, plan, [&](const hypre_CommType &type) {
        return plan.add_send(type.proc, type.bufsize) + prefix_size(type.num_entries);
    });
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        plan.add_receive(package.recv_types[i].proc, package.recv_types[i].bufsize);
    }
    prefixes.assign_zeros(plan.buffer_size);
    for (HYPRE_Int i = 0; i < package.num_sends; ++i) {
        write_prefix(package.send_types[i], &prefixes[plan.sends[i].start]);
    }
    retire_prefixes(package);
    plan_local_copies(package, plan);
}

// Its messages open with a prefix. Later ones leave that room empty, so that one plan serves all.
class FirstTransport final : public DeviceTransport<Value> {
public:
    FirstTransport(hypre_CommPkg &package, DevicePlan &plan, Array<Value> &prefixes,
                   const Value *from, Value *to, bool accumulate)
        : DeviceTransport(plan, from, to, accumulate), package_(package), plan_(plan) {
        prefixes_.swap(prefixes);
    }

    void pack() override {
        for (HYPRE_Int i = 0; i < package_.num_sends; ++i) {
            const ptrdiff_t start = plan_.sends[i].start;
            device::copy(&prefixes_[start], prefix_bytes(package_.send_types[i]),
                         for_kernels() + start);
        }
        DeviceTransport::pack();
    }

    // The host reads copies of the prefixes, since the buffer may be on the device.
    void unpack() override {
        Array<Value *> received;
        for (HYPRE_Int i = 0; i < package_.num_recvs; ++i) {
            const ptrdiff_t start = plan_.receives[i].start;
            received.push_back(&prefixes_[start]);
            device::copy(static_cast<Value *>(buffer) + start, prefix_bytes(package_.recv_types[i]),
                         received.back());
        }
        if (!received.empty()) {
            device::wait();
        }
        adopt_prefixes(package_, received.data());
        skip_prefixes(package_.send_types, plan_.sends);
        skip_prefixes(package_.recv_types, plan_.receives);
        Array<Copy> copies;
        for (HYPRE_Int i = 0; i < package_.num_recvs; ++i) {
            list_unpacking(package_, package_.recv_types[i], plan_.receives[i].start,
                           [&](const Copy &copy) { copies.push_back(copy); });
        }
        plan_.unpack.upload(copies, false);
        DeviceTransport::unpack();
    }

private:
    static size_t prefix_bytes(const hypre_CommType &type) {
        return prefix_size(type.num_entries) * sizeof(Value);
    }

    // A sender may have had fewer entries than the receiver made room for.
    static void skip_prefixes(const hypre_CommType *types, Array<Message> &messages) {
        for (size_t i = 0; i < messages.size(); ++i) {
            messages[i].start += prefix_size(types[i].num_entries);
            messages[i].values = types[i].bufsize;
        }
    }

    hypre_CommPkg &package_;
    DevicePlan &plan_;
    Array<Value> prefixes_;
};

} // namespace

hypre_CommHandle *start_on_device(hypre_CommPkg &package, HYPRE_Complex *send_data,
                                  HYPRE_Complex *recv_data, bool accumulate, HYPRE_Int tag) {
    const bool in_place = send_data == recv_data;
    const bool first = package.first_comm != 0;
    Owned<DevicePlan> &plan = PackagePlans<DevicePlan>::in(package.device_plan, in_place);
    Array<Value> prefixes;
    if (plan == nullptr) {
        plan = make<DevicePlan>();
        plan->in_place = in_place;
        first ? plan_first_exchange(package, *plan, prefixes)
              : plan_copies(package, in_place, *plan);
        plan->upload();
    }
    RunningExchange &running = *make<RunningExchange>().release();
    running.own_transport =
        first ? make<FirstTransport>(package, *plan, prefixes, send_data, recv_data, accumulate)
              : make<DeviceTransport<Value>>(*plan, send_data, recv_data, accumulate);
    return running.start(package, *plan, *running.own_transport, tag);
}

} // namespace hypre_ep

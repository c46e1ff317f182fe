// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/device_exchange.hpp"

#include "ep/device/buffer.hpp"
#include "ep/halo/copy_kernel.hpp"
#include "ep/halo/entries.hpp"
#include "ep/halo/prefix.hpp"
#include "ep/halo/requests.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {
namespace {

using device::Space;
using Value = HYPRE_Complex;

// Later exchanges leave the prefix's room empty, so that one list serves them and the first.
struct Message {
    ptrdiff_t start;
    ptrdiff_t prefix;
    ptrdiff_t values;

    ptrdiff_t first_value() const { return start + prefix; }
};

// The messages of one direction, side by side in one buffer.
struct Layout {
    void read(const hypre_CommType *types, HYPRE_Int count, bool with_prefixes) {
        for (const hypre_CommType *type = types; type < types + count; ++type) {
            const ptrdiff_t prefix = with_prefixes ? prefix_size(type->num_entries) : 0;
            messages.push_back({size, prefix, type->bufsize - prefix});
            size += type->bufsize;
        }
    }

    size_t bytes() const { return size * sizeof(Value); }

    Array<Message> messages;
    ptrdiff_t size = 0;
};

struct Plan {
    Layout sends;
    Layout receives;
    CopyKernel pack;
    CopyKernel unpack;
    CopyKernel local;
    enum class Arrays { unknown, one, two } local_is_for = Arrays::unknown;
};

// Where one direction's messages lie on the device, and where MPI finds them.
struct Buffers {
    Buffers(size_t size, bool staged)
        : bytes(size), on_device(Space::device, size), pinned(Space::pinned, staged ? size : 0) {}

    Value *for_kernels() const { return on_device.as<Value>(); }
    Value *for_mpi() const { return is_staged() ? pinned.as<Value>() : for_kernels(); }
    bool is_staged() const { return pinned.as<Value>() != nullptr; }

    size_t bytes;
    device::Buffer on_device;
    device::Buffer pinned;
};

// One exchange under way. A package may have several.
struct Flight {
    Flight(const Plan &plan, bool staged)
        : out(plan.sends.bytes(), staged), in(plan.receives.bytes(), staged),
          requests(plan.sends.messages.size() + plan.receives.messages.size()) {}

    hypre_CommHandle handle{}; // first, so that it also points to the Flight
    Buffers out;
    Buffers in;
    Array<hypre_MPI_Request> requests;
};

// A count of requests that none of stock's handles has.
constexpr HYPRE_Int marks_a_flight = -1;

void plan_unpacking(Plan &plan, const hypre_CommPkg &package) {
    Array<Copy> copies;
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        list_unpacking(package, package.recv_types[i], plan.receives.messages[i].first_value(),
                       [&](const Copy &copy) { copies.push_back(copy); });
    }
    plan.unpack.upload(copies, false);
}

Plan &plan_of(hypre_CommPkg &package) {
    if (package.device_plan == nullptr) {
        auto *plan = create<Plan>();
        package.device_plan = plan;
        const bool first = package.first_comm != 0;
        plan->sends.read(package.send_types, package.num_sends, first);
        plan->receives.read(package.recv_types, package.num_recvs, first);
        Array<Copy> copies;
        for (HYPRE_Int i = 0; i < package.num_sends; ++i) {
            list_packing(package, package.send_types[i], plan->sends.messages[i].first_value(),
                         [&](const Copy &copy) { copies.push_back(copy); });
        }
        plan->pack.upload_independent(copies);
        if (!first) {
            plan_unpacking(*plan, package);
        }
    }
    return *static_cast<Plan *>(package.device_plan);
}

// Ends with a wait, after which MPI may read the one buffer and write the other.
void pack(const Plan &plan, const hypre_CommPkg &package, const Value *data, const Buffers &out) {
    const Phase phase("Halo pack");
    plan.pack.run(data, out.for_kernels(), false);
    Array<Value> prefixes(package.first_comm != 0 ? plan.sends.size : 0);
    for (HYPRE_Int i = 0; package.first_comm != 0 && i < package.num_sends; ++i) {
        const Message &message = plan.sends.messages[i];
        write_prefix(package.send_types[i], &prefixes[message.start]);
        device::copy(&prefixes[message.start], message.prefix * sizeof(Value),
                     out.for_kernels() + message.start);
    }
    if (out.is_staged()) {
        device::copy(out.for_kernels(), out.bytes, out.for_mpi());
    }
    device::wait();
}

template <class Call>
void post(const Call &call, const hypre_CommPkg &package, const hypre_CommType *types,
          const Layout &layout, const Buffers &buffers, HYPRE_Int tag,
          hypre_MPI_Request *requests) {
    for (size_t i = 0; i < layout.messages.size(); ++i) {
        const Message &message = layout.messages[i];
        const ptrdiff_t prefix = package.first_comm != 0 ? message.prefix : 0;
        call(buffers.for_mpi() + message.first_value() - prefix,
             message_bytes(prefix + message.values, sizeof(Value)), hypre_MPI_BYTE, types[i].proc,
             tag, package.comm, &requests[i]);
    }
}

void copy_locally(Plan &plan, const hypre_CommHandle &handle) {
    const Phase phase("Halo local copy");
    const bool in_place = handle.send_data == handle.recv_data;
    const Plan::Arrays arrays = in_place ? Plan::Arrays::one : Plan::Arrays::two;
    if (std::exchange(plan.local_is_for, arrays) != arrays) {
        Array<Copy> copies;
        list_local_copies(*handle.comm_pkg, [&](const Copy &copy, bool idle_in_place) {
            if (!(in_place && idle_in_place)) {
                copies.push_back(copy);
            }
        });
        plan.local.upload(copies, in_place);
    }
    plan.local.run(handle.send_data, handle.recv_data, handle.action > 0);
}

// The host reads copies of the prefixes, since the buffer may be on the device. A sender may have
// fewer entries than the receiver made room for.
void learn_entries(Plan &plan, hypre_CommPkg &package, const Buffers &in) {
    Array<Value> copied(plan.receives.size);
    Array<Value *> prefixes;
    for (const Message &message : plan.receives.messages) {
        prefixes.push_back(&copied[message.start]);
        device::copy(in.for_mpi() + message.start, message.prefix * sizeof(Value), prefixes.back());
    }
    if (!prefixes.empty()) {
        device::wait();
    }
    adopt_prefixes(package, prefixes.data());
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        plan.receives.messages[i].prefix = prefix_size(package.recv_types[i].num_entries);
    }
    plan_unpacking(plan, package);
}

} // namespace

hypre_CommHandle *start_on_device(hypre_CommPkg &package, HYPRE_Complex *send_data,
                                  HYPRE_Complex *recv_data, HYPRE_Int action, HYPRE_Int tag) {
    Plan &plan = plan_of(package);
    Flight &flight = *create<Flight>(plan, !device::mpi_takes_device_memory());
    flight.handle.comm_pkg = &package;
    flight.handle.send_data = send_data;
    flight.handle.recv_data = recv_data;
    flight.handle.action = action;
    flight.handle.num_requests = marks_a_flight;
    if (!flight.requests.empty()) {
        pack(plan, package, send_data, flight.out);
        post(hypre_MPI_Irecv, package, package.recv_types, plan.receives, flight.in, tag,
             flight.requests.data());
        post(hypre_MPI_Isend, package, package.send_types, plan.sends, flight.out, tag,
             flight.requests.data() + package.num_recvs);
        counters.messages += package.num_sends;
    }
    if (package.first_comm != 0) {
        retire_prefixes(package);
    }
    copy_locally(plan, flight.handle);
    return &flight.handle;
}

bool finish_on_device(hypre_CommHandle *handle) {
    if (handle->num_requests != marks_a_flight) {
        return false;
    }
    auto *flight = reinterpret_cast<Flight *>(handle);
    hypre_CommPkg &package = *handle->comm_pkg;
    Plan &plan = plan_of(package);
    if (!flight->requests.empty()) {
        const Phase phase("Halo wait");
        wait_for_all(flight->requests);
    }
    const Phase phase("Halo unpack");
    if (package.first_comm != 0) {
        learn_entries(plan, package, flight->in);
    }
    if (flight->in.is_staged()) {
        device::copy(flight->in.for_mpi(), flight->in.bytes, flight->in.for_kernels());
    }
    plan.unpack.run(flight->in.for_kernels(), handle->recv_data, handle->action > 0);
    destroy(flight);
    return true;
}

void destroy_device_plan(hypre_CommPkg &package) {
    destroy(static_cast<Plan *>(package.device_plan));
}

} // namespace hypre_ep

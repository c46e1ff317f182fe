// SPDX-License-Identifier: Apache-2.0 OR MIT
// Turns hypre's communication package into an Exchange.
#include "ep/halo/exchange.hpp"
#include "ep/halo/hooks.h"

namespace hypre_ep {
namespace {

struct Plan {
    Exchange<HYPRE_Complex> exchange;
    hypre_CommHandle handle{};
    bool in_flight = false;
};

Plan *plan_of(hypre_CommPkg *package) {
    return static_cast<Plan *>(hypre_CommPkgPlan(package));
}

bool data_is_on_host() {
    return hypre_GetActualMemLocation(hypre_HandleMemoryLocation(hypre_handle())) ==
           hypre_MEMORY_HOST;
}

// The cells of `entry`, with both sides still to be filled in.
Copy shape_of(const hypre_CommEntryType &entry, HYPRE_Int ndim) {
    Copy copy{{1, 1, 1}, {}, {}};
    std::copy_n(entry.length_array, ndim, copy.size);
    return copy;
}

Strided side_of(const hypre_CommEntryType &entry, HYPRE_Int ndim, ptrdiff_t value) {
    Strided side{entry.offset + value * entry.stride_array[ndim], {}};
    std::copy_n(entry.stride_array, ndim, side.step);
    return side;
}

// A value that the sender does not store travels as zeros, which the buffer holds from the start.
void plan_send(Exchange<HYPRE_Complex> &exchange, const hypre_CommPkg &package,
               const hypre_CommType &type) {
    ptrdiff_t position = exchange.add_send(type.proc, type.bufsize);
    for (HYPRE_Int e = 0; e < type.num_entries; ++e) {
        const hypre_CommEntryType &entry = type.entries[e];
        Copy copy = shape_of(entry, package.ndim);
        for (HYPRE_Int value = 0; value < package.num_values; ++value, position += copy.cells()) {
            if (entry.order[value] >= 0) {
                copy.from = side_of(entry, package.ndim, entry.order[value]);
                copy.to = packed(position, copy.size);
                exchange.pack.add(copy);
            }
        }
    }
}

void plan_receive(Exchange<HYPRE_Complex> &exchange, const hypre_CommPkg &package,
                  const hypre_CommType &type) {
    ptrdiff_t position = exchange.add_receive(type.proc, type.bufsize);
    for (HYPRE_Int e = 0; e < type.num_entries; ++e) {
        Copy copy = shape_of(type.entries[e], package.ndim);
        for (HYPRE_Int value = 0; value < package.num_values; ++value, position += copy.cells()) {
            copy.from = packed(position, copy.size);
            copy.to = side_of(type.entries[e], package.ndim, value);
            exchange.unpack.add(copy);
        }
    }
}

// Returns false for an entry that starts at one offset on both sides yet reorders its values:
// stock decides whether to skip that whole entry, which a list of single copies cannot.
bool plan_local(Exchange<HYPRE_Complex> &exchange, const hypre_CommPkg &package) {
    for (HYPRE_Int e = 0; e < package.copy_from_type->num_entries; ++e) {
        const hypre_CommEntryType &from = package.copy_from_type->entries[e];
        const hypre_CommEntryType &to = package.copy_to_type->entries[e];
        Copy copy = shape_of(from, package.ndim);
        for (HYPRE_Int value = 0; value < package.num_values; ++value) {
            if (from.order[value] < 0) {
                continue;
            }
            if (from.offset == to.offset && from.order[value] != value) {
                return false;
            }
            copy.from = side_of(from, package.ndim, from.order[value]);
            copy.to = side_of(to, package.ndim, value);
            exchange.local.add(copy);
        }
    }
    return true;
}

} // namespace
} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPPlanExchange(hypre_CommPkg *package) {
    if (hypre_CommPkgFirstComm(package) == 0 || package->ndim > 3 || !data_is_on_host()) {
        return;
    }
    auto *plan = create<Plan>();
    if (!plan_local(plan->exchange, *package)) {
        destroy(plan);
        return;
    }
    for (HYPRE_Int i = 0; i < package->num_sends; ++i) {
        plan_send(plan->exchange, *package, package->send_types[i]);
    }
    for (HYPRE_Int i = 0; i < package->num_recvs; ++i) {
        plan_receive(plan->exchange, *package, package->recv_types[i]);
    }
    plan->exchange.prepare(package->comm);
    hypre_CommPkgPlan(package) = plan;
}

void hypre_EPDestroyExchange(hypre_CommPkg *package) {
    destroy(plan_of(package));
}

HYPRE_Int hypre_EPStartExchange(hypre_CommPkg *package, HYPRE_Complex *send_data,
                                HYPRE_Complex *recv_data, HYPRE_Int action, HYPRE_Int tag,
                                hypre_CommHandle **handle) {
    Plan *plan = plan_of(package);
    if (plan == nullptr || plan->in_flight || !data_is_on_host()) {
        return 0;
    }
    plan->in_flight = true;
    plan->handle.comm_pkg = package;
    plan->handle.send_data = send_data;
    plan->handle.recv_data = recv_data;
    plan->handle.action = action;
    plan->exchange.start(send_data, recv_data, action > 0, tag);
    *handle = &plan->handle;
    return 1;
}

HYPRE_Int hypre_EPFinishExchange(hypre_CommHandle *handle) {
    Plan *plan = plan_of(handle->comm_pkg);
    if (plan == nullptr || handle != &plan->handle) {
        return 0;
    }
    plan->exchange.finish(handle->recv_data, handle->action > 0);
    plan->in_flight = false;
    return 1;
}

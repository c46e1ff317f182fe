// SPDX-License-Identifier: Apache-2.0 OR MIT
// Turns hypre's communication package into an Exchange, or hands it to the device.
#include "ep/halo/device_exchange.hpp"
#include "ep/halo/entries.hpp"
#include "ep/halo/exchange.hpp"
#include "ep/halo/hooks.h"
#include "ep/runtime/context.hpp"

namespace hypre_ep {
namespace {

struct Plan {
    Exchange<HYPRE_Complex> exchange;
    hypre_CommHandle handle{};
    bool is_possible = false;
    bool in_flight = false;
};

Plan *plan_of(hypre_CommPkg *package) {
    return static_cast<Plan *>(hypre_CommPkgPlan(package));
}

bool may_merge(const hypre_CommPkg &package) {
    return settings().merge_copies && package.ndim <= 3;
}

bool data_is_on_host() {
    return hypre_GetActualMemLocation(hypre_HandleMemoryLocation(hypre_handle())) ==
           hypre_MEMORY_HOST;
}

// Returns false for an entry that starts at one offset on both sides yet reorders its values:
// stock decides whether to skip that whole entry, which a list of single copies cannot.
bool plan(Exchange<HYPRE_Complex> &exchange, const hypre_CommPkg &package) {
    bool possible = true;
    Array<Copy> local;
    list_local_copies(package, [&](const Copy &copy, bool idle_in_place) {
        possible = possible && idle_in_place == (copy.from.start == copy.to.start);
        local.push_back(copy);
    });
    exchange.local.assign(local, true);
    for (HYPRE_Int i = 0; i < package.num_sends; ++i) {
        const hypre_CommType &type = package.send_types[i];
        list_packing(package, type, exchange.sends.add_message(type.proc, type.bufsize),
                     [&](const Copy &copy) { exchange.sends.add_copy(copy); });
    }
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        const hypre_CommType &type = package.recv_types[i];
        list_unpacking(package, type, exchange.receives.add_message(type.proc, type.bufsize),
                       [&](const Copy &copy) { exchange.receives.add_copy(copy); });
    }
    exchange.prepare(package.comm);
    return possible;
}

// Stock's own exchange would let the byte counts overflow.
void check_lengths(const hypre_CommType *types, HYPRE_Int count) {
    for (const hypre_CommType *type = types; type < types + count; ++type) {
        message_bytes(type->bufsize, sizeof(HYPRE_Complex));
    }
}

// Stock has run one loop for each entry and value.
void count_stock_exchange(const hypre_CommHandle &handle) {
    const hypre_CommPkg &package = *handle.comm_pkg;
    long long loops = 0;
    const auto count = [&](const Copy &copy) { loops += copy.from.start != zeros.start ? 1 : 0; };
    for (HYPRE_Int i = 0; i < package.num_sends; ++i) {
        list_packing(package, package.send_types[i], 0, count);
    }
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        list_unpacking(package, package.recv_types[i], 0, count);
    }
    list_local_copies(package, [&](const Copy & /*copy*/, bool idle_in_place) {
        loops += idle_in_place && handle.send_data == handle.recv_data ? 0 : 1;
    });
    counters.messages += package.num_sends;
    counters.copies += loops;
    counters.halo_loops += loops;
}

} // namespace
} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPCountStockExchange(hypre_CommHandle *handle) {
    if (handle->comm_pkg->ndim <= 3) {
        count_stock_exchange(*handle);
    }
}

void hypre_EPDestroyExchange(hypre_CommPkg *package) {
    destroy(plan_of(package));
    destroy_device_plan(*package);
}

HYPRE_Int hypre_EPStartExchange(hypre_CommPkg *package, HYPRE_Complex *send_data,
                                HYPRE_Complex *recv_data, HYPRE_Int action, HYPRE_Int tag,
                                hypre_CommHandle **handle) {
    if (package->first_comm != 0) {
        check_lengths(package->send_types, package->num_sends);
        check_lengths(package->recv_types, package->num_recvs);
    }
    if (!may_merge(*package)) {
        return 0;
    }
    if (device::in_use()) {
        *handle = start_on_device(*package, send_data, recv_data, action, tag);
        return 1;
    }
    if (package->first_comm != 0 || !data_is_on_host()) {
        return 0;
    }
    Plan *ready = plan_of(package);
    if (ready == nullptr) {
        hypre_CommPkgPlan(package) = ready = create<Plan>();
        ready->is_possible = plan(ready->exchange, *package);
    }
    if (!ready->is_possible || ready->in_flight) {
        return 0;
    }
    ready->in_flight = true;
    ready->handle.comm_pkg = package;
    ready->handle.send_data = send_data;
    ready->handle.recv_data = recv_data;
    ready->handle.action = action;
    ready->exchange.start(send_data, recv_data, action > 0, tag);
    *handle = &ready->handle;
    return 1;
}

void hypre_EPPollExchange(hypre_CommHandle *handle) {
    Plan *ready = plan_of(handle->comm_pkg);
    if (ready != nullptr && handle == &ready->handle) {
        ready->exchange.poll();
    }
}

HYPRE_Int hypre_EPFinishExchange(hypre_CommHandle *handle) {
    Plan *ready = plan_of(handle->comm_pkg);
    if (ready == nullptr || handle != &ready->handle) {
        return finish_on_device(handle) ? 1 : 0;
    }
    ready->exchange.finish(handle->recv_data, handle->action > 0);
    ready->in_flight = false;
    return 1;
}

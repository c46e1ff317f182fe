// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs hypre's communication packages on the overlay's exchange engine.
#include "ep/adapter/halo/hooks.h"
#include "ep/adapter/halo/device_exchange.hpp"
#include "ep/adapter/halo/entries.hpp"
#include "ep/halo/transports/endpoint.hpp"
#include "ep/runtime/context.hpp"

namespace hypre_ep {
namespace {

struct HostPlan {
    HostPlan(const hypre_CommPkg &package, bool in_place) {
        plan_copies(package, in_place, copies);
        transport = copies.has_endpoint_peers ? make<EndpointTransport<HYPRE_Complex>>(copies)
                                              : make<HostTransport<HYPRE_Complex>>(copies);
    }

    CopyPlan copies;
    Owned<HostTransport<HYPRE_Complex>> transport;
    RunningExchange running;
};

bool may_merge(const hypre_CommPkg &package) {
    return settings().merge_copies && package.ndim <= 3;
}

bool data_is_on_host() {
    return hypre_GetActualMemLocation(hypre_HandleMemoryLocation(hypre_handle())) ==
           hypre_MEMORY_HOST;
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
    PackagePlans<HostPlan>::destroy(package->plan);
    PackagePlans<DevicePlan>::destroy(package->device_plan);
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
        *handle = start_on_device(*package, send_data, recv_data, action > 0, tag);
        return 1;
    }
    if (package->first_comm != 0 || !data_is_on_host()) {
        return 0;
    }
    const bool in_place = send_data == recv_data;
    Owned<HostPlan> &plan = PackagePlans<HostPlan>::in(package->plan, in_place);
    if (plan == nullptr) {
        plan = make<HostPlan>(*package, in_place);
    }
    if (plan->running.exchange.is_running()) {
        return 0;
    }
    const Phase phase("Halo start");
    plan->transport->bind(send_data, recv_data, action > 0);
    *handle = plan->running.start(*package, plan->copies, *plan->transport, tag);
    return 1;
}

HYPRE_Int hypre_EPFinishExchange(hypre_CommHandle *handle) {
    RunningExchange *running = RunningExchange::of(handle);
    if (running == nullptr) {
        return 0;
    }
    const Owned<RunningExchange> owner(running->own_transport != nullptr ? running : nullptr);
    running->exchange.finish();
    return 1;
}

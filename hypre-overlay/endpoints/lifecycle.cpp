// SPDX-License-Identifier: Apache-2.0 OR MIT
// The calls of HYPRE_endpoints.h.
#include "ep/endpoints/route.hpp"

using namespace hypre_ep;

namespace {

#if defined(HYPRE_USING_MEMORY_TRACKER) || defined(HYPRE_PROFILE)
constexpr HYPRE_Int max_local_endpoints = 1;
constexpr const char *why_so_few =
    ", since hypre's memory tracker and profiler are not for threads";
#elif defined(HYPRE_USING_UMPIRE) && defined(HYPRE_USING_GPU)
constexpr HYPRE_Int max_local_endpoints = 1;
constexpr const char *why_so_few =
    ", since with Umpire they would share one stream and its buffers";
#else
constexpr HYPRE_Int max_local_endpoints = 4096;
constexpr const char *why_so_few = "";
#endif

bool is_given(const void *pointer, const char *call, int argument, const char *name) {
    if (pointer == nullptr) {
        raise_argument_error(argument, "%s: %s is NULL", call, name);
    }
    return pointer != nullptr;
}

bool is_index(HYPRE_Endpoints set, HYPRE_Int index, const char *call) {
    if (!is_given(set, call, 1, "endpoints")) {
        return false;
    }
    const int count = set->network.local_count();
    if (index < 0 || index >= count) {
        raise_argument_error(2,
                             "%s: index %lld is out of range; this process has endpoints 0 to %d",
                             call, wide(index), count - 1);
        return false;
    }
    return true;
}

void open_communicators(Endpoint &endpoint) {
    const Network &network = endpoint.set->network;
    endpoint.whole.handle = network.comm();
    endpoint.whole.endpoint = endpoint.self.endpoint = &endpoint;
    endpoint.whole.rank = network.first_local_rank() + endpoint.index;
    endpoint.whole.size = network.size();
    endpoint.self.members.push_back(endpoint.whole.rank);
    endpoint.self.context = 2;
    endpoint.next_context = 4;
}

void create_endpoints(EndpointSet &set) {
    for (int index = 0; index < set.network.local_count(); ++index) {
        auto *endpoint = create<Endpoint>();
        endpoint->set = &set;
        endpoint->index = index;
        endpoint->gpu = device::current();
        inherit_from_process(endpoint->context);
        endpoint->first_request_number = new_first_request_number();
        open_communicators(*endpoint);
        set.endpoints.push_back(endpoint);
        set.mailboxes.push_back(&endpoint->mailbox);
    }
    for (Endpoint *endpoint : set.endpoints) {
        endpoint->mailbox.open(endpoint->index, set.network, set.mailboxes.data());
    }
}

} // namespace

HYPRE_Int HYPRE_EndpointsCreate(MPI_Comm parent, HYPRE_Int num_local, HYPRE_Endpoints *endpoints) {
    HYPRE_Initialize();

    // A process with a bad argument still joins in, with no endpoints, so that none hangs.
    if (!is_given(endpoints, __func__, 3, "endpoints")) {
        num_local = 0;
    } else if (num_local < 1 || num_local > max_local_endpoints) {
        raise_argument_error(2, "%s: num_local is %lld, but must be from 1 to %lld%s", __func__,
                             wide(num_local), wide(max_local_endpoints), why_so_few);
        num_local = 0;
    }

    auto *set = create<EndpointSet>();
    const bool parent_is_plain = parent == hypre_MPI_COMM_SELF || route(parent).is_plain();
    if (!parent_is_plain) {
        raise_argument_error(1, "%s: the parent is itself an endpoint communicator", __func__);
    }
    if (parent_is_plain && set->network.open(parent, num_local)) {
        create_endpoints(*set);
        add_live_set(set->network.comm());
    } else {
        destroy(std::exchange(set, nullptr));
    }
    if (endpoints != nullptr) {
        *endpoints = set;
    }
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsAttach(HYPRE_Endpoints endpoints, HYPRE_Int index, MPI_Comm *comm) {
    if (!is_index(endpoints, index, __func__) || !is_given(comm, __func__, 3, "comm")) {
        return hypre_error_flag;
    }
    if (attached_endpoint != nullptr) {
        return raise_error("%s: this thread is already attached, as endpoint %d", __func__,
                           attached_endpoint->index);
    }
    if (!endpoints->network.allows_this_thread()) {
        return raise_error("%s: below MPI_THREAD_SERIALIZED, only the thread that started MPI may "
                           "reach other processes; use MPI_Init_thread",
                           __func__);
    }
    Endpoint &endpoint = *endpoints->endpoints[index];
    if (endpoint.presence.exchange(Presence::attached) == Presence::attached) {
        return raise_error("%s: endpoint %d is already attached to another thread", __func__,
                           endpoint.index);
    }
    attached_endpoint = &endpoint;
    hypre_ep_globals = &endpoint.context.globals;
    mpi_access = endpoints->network.access();
    device::resume(endpoint.gpu);
    *comm = endpoints->network.comm();
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsDetach(HYPRE_Endpoints endpoints) {
    if (attached_endpoint == nullptr || attached_endpoint->set != endpoints) {
        return raise_error("%s: this thread is not attached to these endpoints", __func__);
    }
    attached_endpoint->gpu = device::current();
    hypre_ep_globals = nullptr;
    mpi_access = MpiAccess::direct;
    std::exchange(attached_endpoint, nullptr)->presence.store(Presence::detached);
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsGetRank(HYPRE_Endpoints endpoints, HYPRE_Int index, HYPRE_Int *rank) {
    if (is_index(endpoints, index, __func__) && is_given(rank, __func__, 3, "rank")) {
        *rank = endpoints->network.first_local_rank() + index;
    }
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsGetSize(HYPRE_Endpoints endpoints, HYPRE_Int *size) {
    if (is_given(endpoints, __func__, 1, "endpoints") && is_given(size, __func__, 2, "size")) {
        *size = endpoints->network.size();
    }
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsDestroy(HYPRE_Endpoints endpoints) {
    if (endpoints == nullptr) {
        return hypre_error_flag;
    }
    const bool attached_here = std::any_of(
        endpoints->endpoints.begin(), endpoints->endpoints.end(),
        [](const Endpoint *endpoint) { return endpoint->presence == Presence::attached; });
    if (endpoints->network.true_in_any_process(attached_here)) {
        return raise_error("%s: an endpoint of %s process is still attached", __func__,
                           attached_here ? "this" : "another");
    }
    remove_live_set(endpoints->network.comm());
    for (Endpoint *endpoint : endpoints->endpoints) {
        release_context(endpoint->context);
        destroy(endpoint);
    }
    endpoints->network.close();
    destroy(endpoints);
    return hypre_error_flag;
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The calls of HYPRE_endpoints.h.
#include "ep/endpoints/mpi_facts.hpp"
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

EndpointSet *set_of(const Registry &registry, HYPRE_Endpoints endpoints, const char *call) {
    if (!is_given(endpoints, call, 1, "endpoints")) {
        return nullptr;
    }
    EndpointSet *set = registry.find(endpoints);
    if (set == nullptr || set->is_closing) {
        raise_argument_error(1,
                             "%s: these endpoints were given to HYPRE_EndpointsDestroy already, "
                             "or never made",
                             call);
        return nullptr;
    }
    return set;
}

Endpoint *endpoint_of(const Registry &registry, HYPRE_Endpoints endpoints, HYPRE_Int index,
                      const char *call) {
    const EndpointSet *set = set_of(registry, endpoints, call);
    if (set == nullptr) {
        return nullptr;
    }
    const int count = set->network.local_count();
    if (index < 0 || index >= count) {
        raise_argument_error(2,
                             "%s: index %lld is out of range; this process has endpoints 0 to %d",
                             call, wide(index), count - 1);
        return nullptr;
    }
    return set->endpoints[index];
}

bool is_thread_for(const char *call, const char *deed) {
    const bool allowed = thread_may_call_mpi();
    if (!allowed) {
        raise_error("%s: below MPI_THREAD_SERIALIZED, only the thread that started MPI may %s; use "
                    "MPI_Init_thread",
                    call, deed);
    }
    return allowed;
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
        Endpoint *endpoint = &set.endpoints.add();
        endpoint->set = &set;
        endpoint->index = index;
        endpoint->gpu = device::current();
        inherit_from_process(endpoint->context);
        endpoint->first_request_number = new_first_request_number();
        open_communicators(*endpoint);
        set.mailboxes.push_back(&endpoint->mailbox);
    }
    for (Endpoint *endpoint : set.endpoints) {
        endpoint->mailbox.open(endpoint->index, set.network, set.mailboxes.data());
    }
}

// Null after an error. Unless an endpoint is attached, none can attach from here on.
EndpointSet *start_closing(HYPRE_Endpoints endpoints, const char *call, bool &attached_here) {
    const Registry registry;
    EndpointSet *set = set_of(registry, endpoints, call);
    if (set == nullptr || !is_thread_for(call, "destroy endpoints")) {
        return nullptr;
    }
    if (!mpi::is_running()) {
        raise_error("%s: MPI is not running; call this before MPI_Finalize", call);
        return nullptr;
    }
    attached_here =
        std::any_of(set->endpoints.begin(), set->endpoints.end(), [](const Endpoint *endpoint) {
            return endpoint->presence == Presence::attached;
        });
    set->is_closing = !attached_here;
    return set;
}

} // namespace

HYPRE_Int HYPRE_EndpointsCreate(MPI_Comm parent, HYPRE_Int num_local, HYPRE_Endpoints *endpoints) {
    if (endpoints != nullptr) {
        *endpoints = nullptr;
    }
    if (!is_thread_for(__func__, "make endpoints")) {
        return hypre_error_flag;
    }
    HYPRE_Initialize();

    // A process with a bad argument still joins in, with no endpoints, so that none hangs.
    if (!is_given(endpoints, __func__, 3, "endpoints")) {
        num_local = 0;
    } else if (num_local < 1 || num_local > max_local_endpoints) {
        raise_argument_error(2, "%s: num_local is %lld, but must be from 1 to %lld%s", __func__,
                             wide(num_local), wide(max_local_endpoints), why_so_few);
        num_local = 0;
    }

    if (is_endpoint_communicator(parent)) {
        return raise_argument_error(1, "%s: the parent is itself an endpoint communicator",
                                    __func__);
    }
    Owned<EndpointSet> set = make<EndpointSet>();
    if (set->network.open(parent, num_local) && endpoints != nullptr) {
        create_endpoints(*set);
        *endpoints = Registry().add(*set.release());
    }
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsAttach(HYPRE_Endpoints endpoints, HYPRE_Int index, MPI_Comm *comm) {
    const Registry registry;
    Endpoint *endpoint = endpoint_of(registry, endpoints, index, __func__);
    if (endpoint == nullptr || !is_given(comm, __func__, 3, "comm")) {
        return hypre_error_flag;
    }
    if (attached_endpoint != nullptr) {
        return raise_error("%s: this thread is already attached, as endpoint %d", __func__,
                           attached_endpoint->index);
    }
    const Network &network = endpoint->set->network;
    if (network.processes() > 1 && !is_thread_for(__func__, "reach other processes")) {
        return hypre_error_flag;
    }
    if (endpoint->presence == Presence::attached) {
        return raise_error("%s: endpoint %d is already attached to another thread", __func__,
                           endpoint->index);
    }
    ++endpoint->attach_count;
    endpoint->presence = Presence::attached;
    attached_endpoint = endpoint;
    hypre_ep_globals = &endpoint->context;
    mpi_access = thread_may_call_mpi() ? network.access() : MpiAccess::none;
    device::resume(endpoint->gpu);
    raise_pending_error(*endpoint);
    *comm = network.comm();
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsDetach(HYPRE_Endpoints endpoints) {
    if (attached_endpoint == nullptr || attached_endpoint->set->handle != endpoints) {
        return raise_error("%s: this thread is not attached to these endpoints", __func__);
    }
    Endpoint &endpoint = *std::exchange(attached_endpoint, nullptr);
    const HYPRE_Int late_error = raise_pending_error(endpoint) ? HYPRE_ERROR_GENERIC : 0;
    endpoint.misuses_communicator = false;
    endpoint.gpu = device::current();
    hypre_ep_globals = nullptr;
    mpi_access = MpiAccess::direct;
    endpoint.presence = Presence::detached;
    return hypre_error_flag | late_error;
}

HYPRE_Int HYPRE_EndpointsGetRank(HYPRE_Endpoints endpoints, HYPRE_Int index, HYPRE_Int *rank) {
    const Registry registry;
    const Endpoint *endpoint = endpoint_of(registry, endpoints, index, __func__);
    if (endpoint != nullptr && is_given(rank, __func__, 3, "rank")) {
        *rank = endpoint->whole.rank;
    }
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsGetSize(HYPRE_Endpoints endpoints, HYPRE_Int *size) {
    const Registry registry;
    const EndpointSet *set = set_of(registry, endpoints, __func__);
    if (set != nullptr && is_given(size, __func__, 2, "size")) {
        *size = set->network.size();
    }
    return hypre_error_flag;
}

HYPRE_Int HYPRE_EndpointsDestroy(HYPRE_Endpoints endpoints) {
    bool attached_here = false;
    EndpointSet *set =
        endpoints != nullptr ? start_closing(endpoints, __func__, attached_here) : nullptr;
    if (set == nullptr) {
        return hypre_error_flag;
    }
    if (set->network.true_in_any_process(attached_here)) {
        const Registry registry;
        set->is_closing = false;
        return raise_error("%s: an endpoint of %s process is still attached", __func__,
                           attached_here ? "this" : "another");
    }
    const Owned<EndpointSet> owner(set);
    Registry().remove(*set);
    forget_plain_communicators(*set);
    for (Endpoint *endpoint : set->endpoints) {
        release_context(endpoint->context);
    }
    set->endpoints.clear();
    set->network.close();
    return hypre_error_flag;
}

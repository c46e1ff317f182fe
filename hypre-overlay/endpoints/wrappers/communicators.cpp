// SPDX-License-Identifier: Apache-2.0 OR MIT
// The wrappers that describe, make and free communicators and groups.
#include "ep/endpoints/mpi_facts.hpp"
#include "ep/endpoints/route.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Comm_create);
HYPRE_EP_STOCK_WRAPPER(Comm_dup);
HYPRE_EP_STOCK_WRAPPER(Comm_free);
HYPRE_EP_STOCK_WRAPPER(Comm_group);
HYPRE_EP_STOCK_WRAPPER(Comm_rank);
HYPRE_EP_STOCK_WRAPPER(Comm_size);
HYPRE_EP_STOCK_WRAPPER(Comm_split);
HYPRE_EP_STOCK_WRAPPER(Group_free);
HYPRE_EP_STOCK_WRAPPER(Group_incl);

namespace {

#ifdef HYPRE_SEQUENTIAL
constexpr hypre_MPI_Group no_group = 0;
bool is_empty(hypre_MPI_Group /*group*/) {
    return false;
}
#else
#define no_group MPI_GROUP_NULL
bool is_empty(MPI_Group group) {
    return group == MPI_GROUP_EMPTY;
}
#endif

Group *group_of(hypre_MPI_Group handle) {
    return attached_endpoint != nullptr ? find_by_handle(attached_endpoint->groups, handle)
                                        : nullptr;
}

Group &add_group(hypre_MPI_Group *handle) {
    Group *group = &attached_endpoint->groups.add();
    *handle = group->handle = new_handle<hypre_MPI_Group>();
    return *group;
}

HYPRE_Int hand_out(const Communicator *made, hypre_MPI_Comm *handle) {
    *handle = made != nullptr ? made->handle : hypre_MPI_COMM_NULL;
    return hypre_MPI_SUCCESS;
}

bool is_answered_without_mpi(MPI_Comm comm) {
    return mpi_access == MpiAccess::none && comm == hypre_MPI_COMM_WORLD &&
           !attached_endpoint->lost_world;
}

// The serial stubs give the same handle again, or none. Endpoints that each have a communicator of
// their own would then seem to share one.
HYPRE_Int kept_distinct(HYPRE_Int error, [[maybe_unused]] hypre_MPI_Comm *made) {
#ifdef HYPRE_SEQUENTIAL
    *made = new_serial_communicator();
#endif
    return error;
}

} // namespace

HYPRE_Int hypre_MPI_Comm_rank(hypre_MPI_Comm comm, HYPRE_Int *rank) {
    if (is_answered_without_mpi(comm)) {
        *rank = mpi_facts()->world_rank;
        return hypre_MPI_SUCCESS;
    }
    const Route way = route(comm, Use::query);
    if (way.ours == nullptr) {
        return call_stock(hypre_StockMPI_Comm_rank, way.comm, rank);
    }
    *rank = way.ours->rank;
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Comm_size(hypre_MPI_Comm comm, HYPRE_Int *size) {
    if (is_answered_without_mpi(comm)) {
        *size = mpi_facts()->world_size;
        return hypre_MPI_SUCCESS;
    }
    const Route way = route(comm, Use::query);
    if (way.ours == nullptr) {
        return call_stock(hypre_StockMPI_Comm_size, way.comm, size);
    }
    *size = way.ours->size;
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Comm_dup(hypre_MPI_Comm comm, hypre_MPI_Comm *newcomm) {
    const Route way = route(comm, Use::query);
    return way.ours == nullptr ? kept_distinct(hypre_StockMPI_Comm_dup(way.comm, newcomm), newcomm)
                               : hand_out(duplicate(*way.ours), newcomm);
}

HYPRE_Int hypre_MPI_Comm_split(hypre_MPI_Comm comm, HYPRE_Int n, HYPRE_Int m,
                               hypre_MPI_Comm *comms) {
    const Route way = route(comm, Use::query);
    return way.ours == nullptr
               ? kept_distinct(hypre_StockMPI_Comm_split(way.comm, n, m, comms), comms)
               : hand_out(split(*way.ours, static_cast<int>(n), static_cast<int>(m)), comms);
}

#if defined(HYPRE_USING_GPU) || (defined(HYPRE_USING_DEVICE_OPENMP) && !defined(HYPRE_SEQUENTIAL))
HYPRE_EP_STOCK_WRAPPER(Comm_split_type);

// MPI knows one type: the ranks that share a node.
HYPRE_Int hypre_MPI_Comm_split_type(hypre_MPI_Comm comm, HYPRE_Int split_type, HYPRE_Int key,
                                    hypre_MPI_Info info, hypre_MPI_Comm *newcomm) {
    const Route way = route(comm, Use::query);
    if (way.ours == nullptr) {
        return hypre_StockMPI_Comm_split_type(way.comm, split_type, key, info, newcomm);
    }
    const int node = way.ours->endpoint->set->network.node();
    return hypre_MPI_Comm_split(
        comm, split_type == hypre_MPI_COMM_TYPE_SHARED ? node : hypre_MPI_UNDEFINED, key, newcomm);
}
#endif

HYPRE_Int hypre_MPI_Comm_create(hypre_MPI_Comm comm, hypre_MPI_Group group,
                                hypre_MPI_Comm *newcomm) {
    const Route way = route(comm, Use::query);
    const Group *ours = group_of(group);
    if (way.ours == nullptr && ours == nullptr) {
        return hypre_StockMPI_Comm_create(way.comm, group, newcomm);
    }
    if (way.ours == nullptr || (ours == nullptr && !is_empty(group))) {
        abort_job("%s needs a communicator and a group that are both of endpoints, or neither",
                  __func__);
    }
    const Array<int> nobody;
    return hand_out(restrict_to(*way.ours, ours != nullptr ? ours->members : nobody), newcomm);
}

// A solver that is destroyed after Detach leaves its communicators to HYPRE_EndpointsDestroy.
HYPRE_Int hypre_MPI_Comm_free(hypre_MPI_Comm *comm) {
    if (is_endpoint_handle(*comm)) {
        if (attached_endpoint != nullptr) {
            attached_endpoint->communicators.remove(
                find_by_handle(attached_endpoint->communicators, *comm));
        }
        return hand_out(nullptr, comm);
    }
    if (is_endpoint_communicator(*comm) ||
        (attached_endpoint != nullptr && *comm == hypre_MPI_COMM_SELF)) {
        return raise_error("%s: this communicator lasts until HYPRE_EndpointsDestroy", __func__);
    }
    if (mpi_access == MpiAccess::none) {
        route(*comm, Use::query); // which refuses it
        return hypre_error_flag;
    }
    return hypre_StockMPI_Comm_free(comm);
}

HYPRE_Int hypre_MPI_Comm_group(hypre_MPI_Comm comm, hypre_MPI_Group *group) {
    const Route way = route(comm, Use::query);
    if (way.ours == nullptr) {
        *group = no_group; // the serial stub leaves it unset
        return hypre_StockMPI_Comm_group(way.comm, group);
    }
    Group &made = add_group(group);
    for (int rank = 0; rank < way.ours->size; ++rank) {
        made.members.push_back(way.ours->rank_in_set(rank));
    }
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Group_incl(hypre_MPI_Group group, HYPRE_Int n, HYPRE_Int *ranks,
                               hypre_MPI_Group *newgroup) {
    const Group *parent = group_of(group);
    if (parent == nullptr) {
        *newgroup = no_group;
        return hypre_StockMPI_Group_incl(group, n, ranks, newgroup);
    }
    Group &made = add_group(newgroup);
    for (HYPRE_Int i = 0; i < n; ++i) {
        if (ranks[i] < 0 || ranks[i] >= wide(parent->members.size())) {
            abort_job("%s names rank %lld, but the group has %zu endpoints", __func__,
                      wide(ranks[i]), parent->members.size());
        }
        made.members.push_back(parent->members[ranks[i]]);
    }
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Group_free(hypre_MPI_Group *group) {
    if (!is_endpoint_handle(*group)) {
        return hypre_StockMPI_Group_free(group);
    }
    if (attached_endpoint != nullptr) {
        attached_endpoint->groups.remove(find_by_handle(attached_endpoint->groups, *group));
    }
    *group = no_group;
    return hypre_MPI_SUCCESS;
}

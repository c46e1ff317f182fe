// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/plain_communicators.hpp"

#include "ep/endpoints/lasting_list.hpp"
#include "ep/endpoints/mpi_facts.hpp"
#include "ep/endpoints/when_freed.hpp"

extern "C" decltype(hypre_MPI_Comm_size) hypre_StockMPI_Comm_size;

namespace hypre_ep {
namespace {

constexpr const char *cure = "pass hypre the communicator that HYPRE_EndpointsAttach gives";

// A plain communicator, from an endpoint's first use of it until it is freed.
struct Claim {
    std::atomic<MPI_Comm> comm{};
    std::atomic<bool> in_use{false};
    std::atomic<uint64_t> number{0}; // never given again, unlike the handle
    std::atomic<HYPRE_Int> size{1};

    std::atomic<Endpoint *> owner{nullptr};
    std::atomic<uint64_t> attach_count{0}; // the owner's, at its last use
    std::atomic<bool> shared{false};
    Claim *next = nullptr;
};

struct Claims {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    LastingList<Claim> list;
    uint64_t made_count = 0;
} claims;

Claim *claim_on(MPI_Comm comm) {
    return claims.list.find([=](const Claim &claim) { return claim.comm == comm; });
}

void end_claim(void *claim) {
    static_cast<Claim *>(claim)->in_use = false;
}

Claim &add_claim(MPI_Comm comm) {
    HYPRE_Int size = 1;
    call_stock(hypre_StockMPI_Comm_size, comm, &size);
    Claim &claim = claims.list.spare();
    claim.number = ++claims.made_count;
    claim.size = size;
    claim.owner = nullptr;
    claim.shared = false;
    claim.comm = comm;
    claim.in_use = true;
    when_freed<end_claim>(comm, &claim);
    return claim;
}

// A quick owner may detach before the other endpoint starts, and still be part of the same solve.
// But the communicator may pass to another endpoint for a later Attach.
bool is_taken(const Claim &claim, const Endpoint &endpoint) {
    const Endpoint *owner = claim.owner;
    if (owner == nullptr || owner == &endpoint) {
        return false;
    }
    return claim.shared ||
           (owner->presence == Presence::attached && owner->attach_count == claim.attach_count) ||
           (owner->set == endpoint.set && endpoint.attach_count <= claim.attach_count);
}

const char *name_of(MPI_Comm comm) {
    return comm == hypre_MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "the same plain communicator";
}

// At every use, so that the flag is up after Solve even if it was cleared after Assemble.
void keep_flag_up(Endpoint &endpoint) {
    endpoint.error_is_pending = false;
    endpoint.misuses_communicator = true;
    if (!has_generic_error()) {
        hypre_error(HYPRE_ERROR_GENERIC);
    }
}

// The caller would wait for ranks that it can no longer reach, or take garbage for their answers.
void end_job_unless_harmless(Use use, HYPRE_Int size) {
    if (use == Use::by_rank && size > 1) {
        abort_job("hypre cannot go on without the other processes of that communicator");
    }
}

// The owner goes on with the other processes, since they may know nothing of the mistake.
bool take(Endpoint &endpoint, MPI_Comm comm, Use use) {
    const Lock lock(&claims.mutex);
    Claim *known = claim_on(comm);
    Claim &claim = known != nullptr ? *known : add_claim(comm);
    if (!is_taken(claim, endpoint)) {
        claim.attach_count = endpoint.attach_count.load();
        claim.owner = &endpoint;
        if (claim.shared) {
            keep_flag_up(endpoint);
        }
        return true;
    }
    if (!claim.shared) {
        Endpoint &owner = *claim.owner;
        raise_error("endpoints %d and %d of one process both gave hypre %s, on which each would "
                    "solve its own part alone; %s",
                    std::min(owner.index, endpoint.index), std::max(owner.index, endpoint.index),
                    name_of(comm), cure);
        owner.error_is_pending = true;
        claim.shared = true;
    }
    end_job_unless_harmless(use, claim.size);
    endpoint.lost_claims.push_back(claim.number);
    keep_flag_up(endpoint);
    return false;
}

void refuse_without_mpi(Endpoint &endpoint, MPI_Comm comm, Use use) {
    if (!std::exchange(endpoint.told_of_thread_level, true)) {
        raise_error("endpoint %d gave hypre a plain communicator, which below "
                    "MPI_THREAD_SERIALIZED only the thread that started MPI may use; %s, or use "
                    "MPI_Init_thread",
                    endpoint.index, cure);
    }
    if (comm == hypre_MPI_COMM_WORLD && !std::exchange(endpoint.lost_world, true)) {
        end_job_unless_harmless(use, mpi_facts()->world_size);
    }
    keep_flag_up(endpoint);
}

} // namespace

bool may_use_plain(Endpoint &endpoint, MPI_Comm comm, Use use) {
    if (mpi_access == MpiAccess::none) {
        refuse_without_mpi(endpoint, comm, use);
        return false;
    }
    const Claim *claim = claim_on(comm);
    const bool is_lost =
        claim != nullptr &&
        std::count(endpoint.lost_claims.begin(), endpoint.lost_claims.end(), claim->number) != 0;
    if (use == Use::query) {
        return !is_lost;
    }
    if (!is_lost && (claim == nullptr || claim->owner != &endpoint ||
                     claim->attach_count != endpoint.attach_count)) {
        return take(endpoint, comm, use);
    }
    if (is_lost || claim->shared) {
        keep_flag_up(endpoint);
    }
    return !is_lost;
}

void check_plain_peer(MPI_Comm comm, HYPRE_Int peer) {
    if (const Claim *claim = claim_on(comm); claim != nullptr && peer >= claim->size) {
        abort_job("a message names rank %lld, but an endpoint sent it on a plain communicator of "
                  "%lld processes; %s, for every object",
                  wide(peer), wide(claim->size.load()), cure);
    }
}

bool raise_pending_error(Endpoint &endpoint) {
    const bool was_pending = endpoint.error_is_pending.exchange(false);
    if (was_pending) {
        hypre_error(HYPRE_ERROR_GENERIC);
    }
    return was_pending;
}

void forget_plain_communicators(const EndpointSet &set) {
    const Lock lock(&claims.mutex);
    const auto is_the_sets = [&](const Claim &claim) {
        return claim.owner != nullptr && claim.owner.load()->set == &set;
    };
    while (Claim *claim = claims.list.find(is_the_sets)) {
        claim->owner = nullptr;
        claim->shared = false;
    }
}

} // namespace hypre_ep

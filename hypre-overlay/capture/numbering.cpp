// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/capture/numbering.hpp"

#include "ep/endpoints/endpoint.hpp"
#include "ep/endpoints/mpi_facts.hpp"
#include "ep/runtime/threads.hpp"

#include <array>
#include <cstdio>

namespace hypre_ep::capture {
namespace {

using Key = std::array<long long, 5>;

struct Counts {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    struct Entry {
        Key key;
        long long solves;
    } entries[1024];
} counts;

long long count_for(const Key &key) {
    const Lock lock(&counts.mutex);
    for (Counts::Entry &entry : counts.entries) {
        if (entry.solves == 0 || entry.key == key) {
            entry.key = key;
            return ++entry.solves;
        }
    }
    return 0;
}

} // namespace

SolveName count_solve(MPI_Comm comm) {
    HYPRE_Int rank = 0;
    HYPRE_Int ranks = 1;
    hypre_MPI_Comm_rank(comm, &rank);
    hypre_MPI_Comm_size(comm, &ranks);
    const Endpoint *endpoint = attached_endpoint;
    const ProcessRange range =
        endpoint != nullptr ? endpoint->set->network.range() : range_in_world(comm);
    const int lone_endpoint =
        endpoint != nullptr && ranks < endpoint->set->network.size() ? endpoint->whole.rank : -1;

    SolveName name{};
    const bool is_whole_job = range.is_world && lone_endpoint < 0;
    name.number = is_whole_job ? ++current_context().solves
                               : count_for({range.first, range.last, lone_endpoint, ranks, rank});
    int length = snprintf(name.text, sizeof name.text, "solve-%lld", name.number);
    if (!is_whole_job) {
        length +=
            snprintf(name.text + length, sizeof name.text - length, "-from-rank-%d", range.first);
    }
    if (lone_endpoint >= 0) {
        snprintf(name.text + length, sizeof name.text - length, "-endpoint-%d", lone_endpoint);
    }
    return name;
}

} // namespace hypre_ep::capture

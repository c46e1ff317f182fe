// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/capture/numbering.hpp"

#include "ep/runtime/context.hpp"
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

SolveName count_solve(Comm comm) {
    const auto [first, last, is_whole_job, has_threads, lone_endpoint] = part_of_job(comm);
    SolveName name{};
    name.may_differ_by_rank = has_threads && mpi::size(comm) > 1;
    name.number = is_whole_job
                      ? ++current_context().solves
                      : count_for({first, last, lone_endpoint, mpi::size(comm), mpi::rank(comm)});
    int length = snprintf(name.text, sizeof name.text, "solve-%lld", name.number);
    if (!is_whole_job) {
        length += snprintf(name.text + length, sizeof name.text - length, "-from-rank-%d", first);
    }
    if (lone_endpoint >= 0) {
        snprintf(name.text + length, sizeof name.text - length, "-endpoint-%d", lone_endpoint);
    }
    return name;
}

} // namespace hypre_ep::capture

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/mpi_facts.hpp"

#include "ep/runtime/platform.hpp"
#include "ep/runtime/threads.hpp"

#include <initializer_list>

namespace hypre_ep {

#ifdef HYPRE_SEQUENTIAL

void record_mpi_facts() {}
const MpiFacts *mpi_facts() {
    return nullptr;
}
bool threads_may_call_mpi_at_once() {
    return false;
}
bool thread_may_call_mpi() {
    return true;
}

ProcessRange range_in_world(MPI_Comm /*comm*/) {
    return {};
}

#else

namespace {

struct Record {
    Once once;
    std::atomic<bool> is_complete{false};
    MpiFacts facts{};
    bool any_thread_may_call = false;
    pthread_t recorder{};
} record;

int thread_level() {
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    return level;
}

bool level_allows_any_thread() {
    return thread_level() >= MPI_THREAD_SERIALIZED;
}

} // namespace

void record_mpi_facts() {
    record.once.run([] {
        MpiFacts &facts = record.facts;
        MPI_Comm_rank(MPI_COMM_WORLD, &facts.world_rank);
        MPI_Comm_size(MPI_COMM_WORLD, &facts.world_size);
        facts.clock_offset = MPI_Wtime() - seconds_now();
        MpiFacts::Predefined *next = facts.predefined;
        for (MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_NULL}) {
            *next++ = {comm, MPI_Comm_c2f(comm)};
        }
        record.any_thread_may_call = level_allows_any_thread();
        record.recorder = pthread_self();
        record.is_complete = true;
    });
}

const MpiFacts *mpi_facts() {
    return record.is_complete ? &record.facts : nullptr;
}

// MPI allows the questions below on any thread, at any level.
bool threads_may_call_mpi_at_once() {
    return thread_level() == MPI_THREAD_MULTIPLE;
}

bool thread_may_call_mpi() {
    if (record.is_complete) {
        return record.any_thread_may_call || pthread_equal(record.recorder, pthread_self()) != 0;
    }
    if (!mpi::is_running() || level_allows_any_thread()) {
        return true;
    }
    int is_main = 0;
    MPI_Is_thread_main(&is_main);
    return is_main != 0;
}

ProcessRange range_in_world(MPI_Comm comm) {
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Comm_group(comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    int size = 1;
    int world_size = 1;
    MPI_Group_size(group, &size);
    MPI_Group_size(world, &world_size);
    const int ends[2] = {0, size - 1};
    int in_world[2] = {};
    MPI_Group_translate_ranks(group, 2, ends, world, in_world);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return {in_world[0], in_world[1], size == world_size};
}

#endif

} // namespace hypre_ep

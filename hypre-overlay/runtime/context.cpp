// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/context.hpp"

#include "ep/runtime/switches/environment.hpp"
#include "ep/runtime/threads.hpp"

#include <algorithm>
#include <utility>

__thread hypre_EPGlobals *hypre_ep_globals = nullptr;
// NOLINTNEXTLINE(misc-use-internal-linkage): hypre's C files read it
int hypre_ep_summary_was_asked_for = 0; // by any endpoint

namespace hypre_ep {
namespace {

constexpr HYPRE_Int stock_seed = 13579;

#ifdef HYPRE_USING_UMPIRE
constexpr bool share_handle = true; // the handle owns the process's memory pools
#else
constexpr bool share_handle = false;
#endif

hypre_Handle *copy_of(hypre_Handle *process) {
    hypre_Handle *handle = hypre_HandleCreate();
    handle->log_level = process->log_level;
    handle->memory_location = process->memory_location;
    handle->default_exec_policy = process->default_exec_policy;
    handle->user_device_malloc = process->user_device_malloc;
    handle->user_device_free = process->user_device_free;
#if defined(HYPRE_USING_GPU) || defined(HYPRE_USING_DEVICE_OPENMP)
    handle->use_gpu_aware_mpi = process->use_gpu_aware_mpi;
#endif
    return handle;
}

Context process;
Once environment_read;
bool environment_is_bad = false;
std::atomic<bool> names_checked{false};

bool mpi_has_started() {
    int started = 1;
#ifndef HYPRE_SEQUENTIAL
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    started = started != 0 && ended == 0 ? 1 : 0;
#endif
    return started != 0;
}

} // namespace

void note_summary(bool is_on) {
    __atomic_fetch_or(&hypre_ep_summary_was_asked_for, is_on ? 1 : 0, __ATOMIC_RELAXED);
}

Context &process_context() {
    environment_read.run([] {
        environment_is_bad = !read_environment(process.settings);
        note_summary(process.settings.summary);
    });
    return process;
}

void check_environment() {
    process_context();
    if (environment_is_bad) {
        hypre_error(HYPRE_ERROR_GENERIC);
    }
    if (!names_checked.load() && attached_context() == nullptr && mpi_has_started() &&
        !names_checked.exchange(true)) {
        warn_of_unknown_variables();
    }
}

void inherit_from_process(Context &context) {
    context.settings = process_context().settings;
    context.solves = process_context().solves.load();
    context.globals.error.print_to_memory = hypre__global_error.print_to_memory;
    context.globals.handle = share_handle ? hypre_handle() : copy_of(hypre_handle());
    context.globals.seed = stock_seed;
#ifdef HYPRE_USING_GPU
    hypre_GetSyncCudaCompute(&context.globals.stream_sync);
#endif
}

void release_context(Context &context) {
    // The next endpoints count on from here.
    process_context().solves = std::max(process_context().solves.load(), context.solves.load());
    // Device memory goes back through the stream and the allocator that gave it.
    hypre_EPGlobals *callers = std::exchange(hypre_ep_globals, &context.globals);
    context.team.reset();
    context.buffers.reset();
    if (!share_handle) {
        hypre_HandleDestroy(context.globals.handle);
    }
    hypre_ep_globals = callers;
    hypre_TFree(context.globals.error.memory, HYPRE_MEMORY_HOST);
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/context.hpp"

namespace hypre_ep {
namespace {

constexpr Int stock_seed = 13579;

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

} // namespace

void inherit_from_process(EndpointContext &context) {
    context.settings = process_context().settings;
    context.solves = process_context().solves.load();
    context.error.print_to_memory = hypre__global_error.print_to_memory;
    context.handle = share_handle ? hypre_handle() : copy_of(hypre_handle());
    context.seed = stock_seed;
#ifdef HYPRE_USING_GPU
    hypre_GetSyncCudaCompute(&context.stream_sync);
#endif
}

void release_context(EndpointContext &context) {
    // The next endpoints count on from here.
    process_context().solves = std::max(process_context().solves.load(), context.solves.load());
    // Device memory goes back through the stream and the allocator that gave it.
    hypre_EPGlobals *callers = std::exchange(hypre_ep_globals, &context);
    context.idle_solver.reset();
    context.team.reset();
    context.buffers.reset();
    if (!share_handle) {
        hypre_HandleDestroy(context.handle);
    }
    hypre_ep_globals = callers;
    hypre_TFree(context.error.memory, HYPRE_MEMORY_HOST);
}

} // namespace hypre_ep

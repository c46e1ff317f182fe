// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/device/device.hpp"

#ifdef HYPRE_USING_CUDA

#include "_hypre_utilities.h"
#include "_hypre_utilities.hpp"
#include "ep/device/gpu_aware_mpi.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep::device {
namespace {

void require(cudaError_t status, const char *action) {
    if (status != cudaSuccess) {
        abort_job("CUDA could not %s: %s", action, cudaGetErrorString(status));
    }
}

// Each endpoint has a handle of its own, and so a stream.
cudaStream_t stream() {
    return hypre_HandleComputeStream(hypre_handle());
}

bool hypre_runs_on_device() {
    return hypre_GetExecPolicy1(hypre_HandleMemoryLocation(hypre_handle())) == HYPRE_EXEC_DEVICE;
}

hypre_MemoryLocation location_of(Space space) {
    return space == Space::device ? hypre_MEMORY_DEVICE : hypre_MEMORY_HOST_PINNED;
}

// A question that fails, as all do without a GPU, must not be left as the last error.
bool answered(cudaError_t status) {
    if (status != cudaSuccess) {
        cudaGetLastError();
    }
    return status == cudaSuccess;
}

// A graph is built node by node. While a stream is being captured, another thread of the
// application would fail in cudaDeviceSynchronize, or on the default stream.
struct GraphInProgress {
    cudaGraph_t graph = nullptr;
    cudaGraphNode_t last = nullptr;
};
__thread GraphInProgress *in_progress = nullptr;

} // namespace

bool in_use() {
#ifdef HYPRE_EP_CUDA_KERNELS
    return hypre_runs_on_device();
#else
    return false;
#endif
}

bool mpi_takes_device_memory() {
    return hypre_GetGpuAwareMPI() != 0;
}

void *allocate(Space space, size_t bytes) {
    return _hypre_MAlloc(bytes, location_of(space));
}

void release(Space space, void *data) {
    synchronise();
    _hypre_Free(data, location_of(space));
}

void copy(const void *from, size_t bytes, void *to) {
    if (bytes > 0) {
        require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copy");
    }
}

void clear(void *data, size_t bytes) {
    require(cudaMemsetAsync(data, 0, bytes, stream()), "clear memory");
}

void synchronise() {
    require(cudaStreamSynchronize(stream()), "finish its work");
}

void launch_kernel(const void *kernel, int blocks, int threads, void **arguments) {
    if (in_progress == nullptr) {
        require(cudaLaunchKernel(kernel, dim3(blocks), dim3(threads), arguments, 0, stream()),
                "launch a kernel");
        return;
    }
    const cudaKernelNodeParams node{
        const_cast<void *>(kernel), dim3(blocks), dim3(threads), 0, arguments, nullptr};
    const cudaGraphNode_t before = in_progress->last;
    require(cudaGraphAddKernelNode(&in_progress->last, in_progress->graph,
                                   before != nullptr ? &before : nullptr, before != nullptr ? 1 : 0,
                                   &node),
            "add a kernel to a graph");
}

int count_resident_blocks(const void *kernel, int threads) {
    int each = 0;
    int processors = 0;
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0),
            "find a kernel's occupancy");
    require(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, current()),
            "count its multiprocessors");
    return each * processors;
}

Graph *make_graph(void (*launches)(const void *), const void *data) {
    GraphInProgress built;
    require(cudaGraphCreate(&built.graph, 0), "create a graph");
    in_progress = &built;
    launches(data);
    in_progress = nullptr;
    cudaGraphExec_t ready = nullptr;
    require(cudaGraphInstantiateWithFlags(&ready, built.graph, 0), "instantiate a graph");
    require(cudaGraphDestroy(built.graph), "destroy a graph");
    return reinterpret_cast<Graph *>(ready);
}

void launch_graph(const Graph *graph) {
    require(
        cudaGraphLaunch(reinterpret_cast<cudaGraphExec_t>(const_cast<Graph *>(graph)), stream()),
        "launch a graph");
}

void destroy_graph(Graph *graph) {
    require(cudaGraphExecDestroy(reinterpret_cast<cudaGraphExec_t>(graph)), "destroy a graph");
}

bool holds(const void *buffer) {
    cudaPointerAttributes attributes{};
    return messages_may_be_on_device() && answered(cudaPointerGetAttributes(&attributes, buffer)) &&
           attributes.type == cudaMemoryTypeDevice;
}

int current() {
    int number = no_device;
    return answered(cudaGetDevice(&number)) ? number : no_device;
}

void make_current(int number) {
    if (number != no_device) {
        require(cudaSetDevice(number), "select the endpoint's device");
    }
}

// Selecting a device makes a context on it, which a run on the host should not pay for.
void resume(int number) {
    if (number != no_device && (hypre_runs_on_device() || number != current())) {
        hypre_SetDevice(number, hypre_handle());
    }
}

} // namespace hypre_ep::device

#endif

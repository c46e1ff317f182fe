// SPDX-License-Identifier: Apache-2.0 OR MIT
// All that the overlay asks of a GPU, besides the kernel in launch.hpp. The adapter answers in a
// CUDA build, and emulation.cpp in any other. Work goes in order on the calling endpoint's stream.
#pragma once

#include "ep/runtime/platform.hpp"

// RAJA and Kokkos run hypre's loops on streams of their own, so they keep stock's path.
#if defined(HYPRE_USING_CUDA) && !defined(HYPRE_USING_RAJA) && !defined(HYPRE_USING_KOKKOS)
#define HYPRE_EP_CUDA_KERNELS
#endif

// For code that kernels share with the host.
#ifdef __CUDACC__
#define HYPRE_EP_SHARED __host__ __device__
#define HYPRE_EP_SIMD
#else
#define HYPRE_EP_SHARED
#define HYPRE_EP_SIMD _Pragma("omp simd")
#endif

namespace hypre_ep::device {

struct Nothing {
    HYPRE_EP_SHARED void operator+=(const Nothing & /*other*/) {}
};

// Whether the caller's Struct data is worked on by the overlay's kernels.
bool in_use();

// Whether messages are sent from device memory, not staged through the host's.
bool mpi_takes_device_memory();

// Only a Buffer takes `host`.
enum class Space { device, pinned, host };

void *allocate(Space space, size_t bytes);

// Waits first.
void release(Space space, void *data);

// Between any two kinds of memory. The host must wait before it touches either side.
void copy(const void *from, size_t bytes, void *to);

void clear(void *data, size_t bytes);

// For `wait`, which also tells the buffers.
void synchronise();

// Calls `launches(data)`, and makes a graph of its launches in place of running them. The data must
// last as long as the graph.
struct Graph;
Graph *make_graph(void (*launches)(const void *), const void *data);
void launch_graph(const Graph *graph);
void destroy_graph(Graph *graph);

// For launch.hpp.
void launch_kernel(const void *kernel, int blocks, int threads, void **arguments);
int count_resident_blocks(const void *kernel, int threads);

// For the emulation: steps of this size from `first` reach every number below `count`.
struct Shuffle {
    int first;
    int step;
};
Shuffle next_shuffle(int count);

constexpr int no_device = -1;

#ifdef HYPRE_USING_CUDA

// Whether a message's buffer is one that the host may not read.
bool holds(const void *buffer);

// The calling thread's device.
int current();

// Does nothing for no_device.
void make_current(int number);

// Gives an endpoint's device to the thread that has attached to it.
void resume(int number);

#else

inline bool holds(const void * /*buffer*/) {
    return false;
}
inline int current() {
    return no_device;
}
inline void make_current(int /*number*/) {}
inline void resume(int /*number*/) {}

#endif

} // namespace hypre_ep::device

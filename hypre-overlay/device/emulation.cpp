// SPDX-License-Identifier: Apache-2.0 OR MIT
// A device made of the host's memory, for HYPRE_EP_EMULATE_DEVICE.
#include "ep/device/device.hpp"

#include <numeric>

hypre_ep::device::Shuffle hypre_ep::device::next_shuffle(int count) {
    static __thread unsigned long long state = 0;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    auto step = static_cast<int>((state >> 20) % count + 1);
    while (std::gcd(step, count) != 1) {
        --step;
    }
    return {static_cast<int>((state >> 40) % count), step};
}

#ifndef HYPRE_USING_CUDA

#include "ep/runtime/context.hpp"

#include <cstring>

namespace hypre_ep::device {

bool in_use() {
#if defined(HYPRE_USING_GPU) || defined(HYPRE_USING_DEVICE_OPENMP)
    return false;
#else
    return settings().emulation != Emulation::off;
#endif
}

bool mpi_takes_device_memory() {
    return settings().emulation == Emulation::direct;
}

// Filled with NaNs, so that a read of what nothing wrote spoils the answer.
void *allocate(Space /*space*/, size_t bytes) {
    return memset(reallocate(nullptr, 0, bytes), 0xff, bytes);
}

void release(Space /*space*/, void *data) {
    deallocate(data);
}

void copy(const void *from, size_t bytes, void *to) {
    if (bytes > 0) {
        memcpy(to, from, bytes);
    }
}

void clear(void *data, size_t bytes) {
    memset(data, 0, bytes);
}

void synchronise() {}

struct Graph {
    void (*launches)(const void *);
    const void *data;
};

Graph *make_graph(void (*launches)(const void *), const void *data) {
    return make<Graph>(Graph{launches, data}).release();
}

void launch_graph(const Graph *graph) {
    graph->launches(graph->data);
}

void destroy_graph(Graph *graph) {
    const Owned<Graph> owner(graph);
}

} // namespace hypre_ep::device

#endif

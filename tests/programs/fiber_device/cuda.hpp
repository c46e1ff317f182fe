// SPDX-License-Identifier: Apache-2.0 OR MIT
// Included first, this makes a .cu file compile as it does under nvcc, with a fiber for each
// thread.
#pragma once

#include <functional>

namespace fibers {

struct Index {
    unsigned x;
};

void run_grid(int blocks, int threads, const std::function<void()> &kernel);
int wait_for_block(int vote);
unsigned take_from_lane(unsigned value, unsigned distance);

} // namespace fibers

inline fibers::Index threadIdx;
inline fibers::Index blockIdx;
inline fibers::Index gridDim;

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __CUDACC__
#define HYPRE_EP_CUDA_KERNELS
#define __host__
#define __device__
#define __global__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ static // one block runs at a time
#define __syncthreads() fibers::wait_for_block(0)
#define __syncthreads_or(vote) fibers::wait_for_block(vote)
#define __shfl_down_sync(lanes, value, distance) fibers::take_from_lane(value, distance)
#define __threadfence()
#define __ldcg(address) (*(address))
// NOLINTEND(bugprone-reserved-identifier)

inline unsigned atomicInc(unsigned *count, unsigned last) {
    const unsigned old = *count;
    *count = old >= last ? 0 : old + 1;
    return old;
}

#include "ep/device/device.hpp"

// The runtime gets an untyped kernel, so these take the place of its calls in launch.hpp.
#define count_resident_blocks(kernel, threads) 5
#define launch_kernel(untyped, blocks, threads, arguments)                                         \
    (void)(arguments), fibers::run_grid(blocks, threads, [=] {                                     \
        kernel<Work>(work, static_cast<unsigned *>(scratch), total);                               \
    })

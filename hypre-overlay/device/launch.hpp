// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs a kernel's work on a grid of thread blocks. Only .cu files include this. Without CUDA the
// same blocks and threads run on the host, one at a time in a shuffled order.
//
// Work has a number of `threads`, a `Thread` for each one's state, and a `Shared` for each block's.
// It is called with a Block. Sums are the totals of each Thread's `sum`, in an order that depends
// on the grid alone.
#pragma once

#include "ep/device/sum.hpp"

#include <cstring>

#if defined(HYPRE_EP_CUDA_KERNELS) && defined(__CUDACC__)
#define HYPRE_EP_KERNEL __device__ __forceinline__
#define HYPRE_EP_UNROLL _Pragma("unroll")
#else
#define HYPRE_EP_KERNEL inline
#define HYPRE_EP_UNROLL
#endif

namespace hypre_ep::device {

template <class Work>
using SumOf = decltype(Work::Thread::sum);

#if defined(HYPRE_EP_CUDA_KERNELS) && defined(__CUDACC__)

template <class Work>
struct Block {
    // Calls `step(thread number, its state)` on all the block's threads, and waits for them.
    template <class Step>
    HYPRE_EP_KERNEL void each(const Step &step) {
        step(static_cast<int>(threadIdx.x), state);
        __syncthreads();
    }

    int number;
    int count;
    typename Work::Shared &shared;
    typename Work::Thread state;
};

template <class T>
struct Words {
    static_assert(sizeof(T) % sizeof(unsigned) == 0);
    static constexpr int count = sizeof(T) / sizeof(unsigned);

    HYPRE_EP_KERNEL explicit Words(const T &value) { memcpy(of, &value, sizeof value); }

    // Returns the value whose words are `source(a word's number)`.
    template <class Source>
    HYPRE_EP_KERNEL static T join(const Source &source) {
        unsigned words[count];
        HYPRE_EP_UNROLL for (int word = 0; word < count; ++word) {
            words[word] = source(word);
        }
        T value;
        memcpy(&value, words, sizeof value);
        return value;
    }

    HYPRE_EP_KERNEL void store(unsigned *to) const {
        HYPRE_EP_UNROLL for (int word = 0; word < count; ++word) {
            to[word] = of[word];
        }
    }

    unsigned of[count];
};

// The first thread gets the result.
template <int Threads, class T>
HYPRE_EP_KERNEL T sum_over_block(T value) {
    constexpr unsigned lanes = 32;
    __shared__ unsigned of_warp[Threads / lanes][Words<T>::count];
    for (int round = 0; round < 2; ++round) {
        for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
            const Words<T> own(value);
            value +=
                Words<T>::join([&](int w) { return __shfl_down_sync(~0U, own.of[w], distance); });
        }
        if (round == 0 && threadIdx.x % lanes == 0) {
            Words<T>(value).store(of_warp[threadIdx.x / lanes]);
        }
        __syncthreads();
        if (round == 0) {
            value = threadIdx.x < Threads / lanes
                        ? Words<T>::join([&](int w) { return of_warp[threadIdx.x][w]; })
                        : T{};
        }
    }
    return value;
}

// Each block leaves its sum in `scratch`, after a counter. The last to finish adds them up.
template <int Threads, class T>
HYPRE_EP_KERNEL void add_over_grid(const T &share, unsigned *scratch, T *total) {
    constexpr int words = Words<T>::count;
    unsigned *sums = scratch + 1;
    const T of_block = sum_over_block<Threads>(share);
    bool is_last = false;
    if (threadIdx.x == 0) {
        Words<T>(of_block).store(sums + blockIdx.x * words);
        __threadfence();
        is_last = atomicInc(scratch, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    if (__syncthreads_or(is_last) == 0) {
        return;
    }
    T own{};
    for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads) {
        own += Words<T>::join([&](int w) { return __ldcg(sums + block * words + w); });
    }
    const T all = sum_over_block<Threads>(own);
    if (threadIdx.x == 0) {
        *total += all;
    }
}

// Left alone, nvcc trades so many threads for registers that too few loads are in flight.
template <class Work>
constexpr int least_blocks = sizeof(SumOf<Work>) > 64 ? 1
                             : Work::threads > 256    ? 1
                                                      : 4;

// It spares each thread a copy of the arguments.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define HYPRE_EP_GRID_CONSTANT __grid_constant__
#else
#define HYPRE_EP_GRID_CONSTANT
#endif

template <class Work>
__global__ void __launch_bounds__(Work::threads, least_blocks<Work>)
    kernel(const HYPRE_EP_GRID_CONSTANT Work work, unsigned *scratch, SumOf<Work> *total) {
    __shared__ typename Work::Shared shared;
    Block<Work> block{static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x), shared, {}};
    work(block);
    if constexpr (!std::is_empty_v<SumOf<Work>>) {
        if (total != nullptr) {
            add_over_grid<Work::threads>(block.state.sum, scratch, total);
        }
    }
}

// How many blocks the device runs at once.
template <class Work>
int resident_blocks() {
    static __thread int blocks = 0;
    if (blocks == 0) {
        blocks = count_resident_blocks(reinterpret_cast<const void *>(kernel<Work>), Work::threads);
    }
    return blocks;
}

template <class Work>
void run_grid(Work work, int blocks, SumOf<Work> *total) {
    void *scratch = total != nullptr ? sum_scratch() : nullptr;
    void *arguments[] = {&work, &scratch, &total};
    launch_kernel(reinterpret_cast<const void *>(kernel<Work>), blocks, Work::threads, arguments);
}

#else

// Calls `visit` for each number below `count`, in another order each time.
template <class Visit>
void for_each_shuffled(int count, const Visit &visit) {
    const auto [first, step] = next_shuffle(count);
    for (int left = count, number = first; left > 0; --left) {
        visit(number);
        number += number < count - step ? step : step - count;
    }
}

template <class Work>
struct Block {
    template <class Step>
    void each(const Step &step) {
        for_each_shuffled(Work::threads, [&](int thread) { step(thread, states[thread]); });
    }

    int number;
    int count;
    typename Work::Shared &shared;
    typename Work::Thread *states;
};

template <class Work>
int resident_blocks() {
    return 12;
}

template <class Work>
void run_grid(const Work &work, int blocks, SumOf<Work> *total) {
    Array<SumOf<Work>> sums(blocks);
    const Array<typename Work::Thread> states(Work::threads);
    const Array<typename Work::Shared> shared(1);
    for_each_shuffled(blocks, [&](int number) {
        std::fill(states.begin(), states.end(), typename Work::Thread{});
        memset(static_cast<void *>(shared.data()), 0xff, sizeof shared[0]);
        Block<Work> block{number, blocks, shared[0], states.data()};
        work(block);
        for (const auto &state : states) {
            sums[number] += state.sum;
        }
    });
    for (int block = 0; total != nullptr && block < blocks; ++block) {
        *total += sums[block];
    }
}

#endif

// The work must loop, since a sum gets only as many blocks as run at once.
template <class Work>
void launch(const Work &work, int blocks, SumOf<Work> *total) {
    if (total != nullptr) {
        constexpr int most = sum_scratch_bytes / sizeof(SumOf<Work>) - 1;
        blocks = std::min({blocks, resident_blocks<Work>(), most});
    }
    run_grid(work, blocks, total);
}

} // namespace hypre_ep::device

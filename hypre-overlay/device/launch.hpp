// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs a body once for each index, in one launch. Only .cu files include this. Without CUDA the
// same threads run on the host, one at a time in a shuffled order.
#pragma once

#include "ep/device/sum.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/memory.hpp"

#ifdef HYPRE_USING_CUDA
#include "_hypre_utilities.hpp"
#endif

namespace hypre_ep::device {

constexpr int block_threads = 256;

// One thread's share of a launch. Neighbouring threads take neighbouring indices.
template <class Term>
HYPRE_EP_SHARED HYPRE_Real run_thread(const Term &term, ptrdiff_t count, int blocks, int block,
                                      int thread) {
    const ptrdiff_t threads = static_cast<ptrdiff_t>(blocks) * block_threads;
    HYPRE_Real share = 0;
    for (ptrdiff_t index = static_cast<ptrdiff_t>(block) * block_threads + thread; index < count;
         index += threads) {
        if constexpr (std::is_void_v<decltype(term(index))>) {
            term(index);
        } else {
            share += term(index);
        }
    }
    return share;
}

void launch_kernel(const void *kernel, int blocks, void **arguments);

#ifdef HYPRE_EP_CUDA_KERNELS

template <class Term>
__global__ void __launch_bounds__(block_threads)
    kernel(const Term term, ptrdiff_t count, HYPRE_Real *block_sums) {
    const HYPRE_Real share = run_thread(term, count, gridDim.x, blockIdx.x, threadIdx.x);
    if (block_sums != nullptr) {
        const HYPRE_Real sum = blockReduceSum(share);
        if (threadIdx.x == 0) {
            block_sums[blockIdx.x] += sum;
        }
    }
}

template <class Term>
void run_blocks(Term term, ptrdiff_t count, int blocks, HYPRE_Real *block_sums) {
    void *arguments[] = {&term, &count, &block_sums};
    launch_kernel(reinterpret_cast<const void *>(kernel<Term>), blocks, arguments);
}

#else

template <class Term>
void run_blocks(Term term, ptrdiff_t count, int blocks, HYPRE_Real *block_sums) {
    const int threads = blocks * block_threads;
    Array<int> order(threads);
    auto state = static_cast<unsigned long long>(counters.loops);
    for (int thread = 0; thread < threads; ++thread) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        order[thread] = thread;
        std::swap(order[thread], order[(state >> 33) % (thread + 1)]);
    }
    Array<HYPRE_Real> shares(threads);
    for (const int thread : order) {
        shares[thread] =
            run_thread(term, count, blocks, thread / block_threads, thread % block_threads);
    }
    for (int thread = 0; block_sums != nullptr && thread < threads; ++thread) {
        block_sums[thread / block_threads] += shares[thread];
    }
}

#endif

// If `sum` is given, it gains what `term(index)` returns.
template <class Term>
void launch(ptrdiff_t count, const Term &term, Sum *sum = nullptr) {
    if (count <= 0) {
        return;
    }
    ++counters.loops;
    const ptrdiff_t max_blocks = sum != nullptr ? Sum::max_blocks : ptrdiff_t{1} << 20;
    const auto blocks = static_cast<int>(std::min((count - 1) / block_threads + 1, max_blocks));
    run_blocks(term, count, blocks, sum != nullptr ? sum->block_sums() : nullptr);
}

} // namespace hypre_ep::device

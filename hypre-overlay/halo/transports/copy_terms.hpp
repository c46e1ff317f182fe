// SPDX-License-Identifier: Apache-2.0 OR MIT
// The kernels of a list of copies. For .cu files.
#pragma once

#include "ep/device/batch.hpp"
#include "ep/halo/transports/copy_kernel.hpp"

namespace hypre_ep {

template <class T>
struct CopyEnds {
    HYPRE_EP_KERNEL void move(CopyKernel::Step step) const {
        const T value = step.from < 0 ? 0 : from[step.from];
        to[step.to] = accumulates ? to[step.to] + value : value;
    }

    const T *from;
    T *to;
    bool accumulates;
};

// Each thread finds its cell's copy by bisection.
template <class T>
struct CopyCells {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int index) const {
        const CopyKernel::Numbered *found = copies;
        for (int left = count; left > 1; left -= left / 2) {
            found += found[left / 2].first_cell <= index ? left / 2 : 0;
        }
        const Copy &copy = found->copy;
        const Int within = index - found->first_cell;
        const Int row = within / copy.size[0];
        const Int i = within - row * copy.size[0];
        const Int k = row / copy.size[1];
        const Int j = row - k * copy.size[1];
        ends.move({copy.from.at(i, j, k), copy.to.at(i, j, k)});
    }

    CopyEnds<T> ends;
    const CopyKernel::Numbered *copies;
    int count;
};

template <class T>
struct CopyChains {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int chain) const {
        for (ptrdiff_t step = starts[chain]; step < starts[chain + 1]; ++step) {
            ends.move(steps[step]);
        }
    }

    CopyEnds<T> ends;
    const CopyKernel::Step *steps;
    const ptrdiff_t *starts;
};

} // namespace hypre_ep

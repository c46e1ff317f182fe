// SPDX-License-Identifier: Apache-2.0 OR MIT
// For .cu files.
#pragma once

#include "ep/device/batch.hpp"

namespace hypre_ep::compact {

// A kernel, so that it can be part of a graph, or of one block's work.
template <class T>
struct Clear {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int index) const { values[index] = 0; }

    T *values;
};

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Counts the values that are not zero, on the host or on a device.
#pragma once

#include "ep/grid/view.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep {

struct CountedValues {
    Region cells;
    View<Real> values;
    int weight; // of each that is not zero
};

long long count_nonzeros(const Array<CountedValues> &parts);

} // namespace hypre_ep

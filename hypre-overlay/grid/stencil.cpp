// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/grid/stencil.hpp"

#include <cstdlib>

namespace hypre_ep {

void Stencil::add(const int (&step)[3]) {
    const int number = entries++;
    for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = std::max(reach[axis], std::abs(step[axis]));
    }
    if (step[0] == 0 && step[1] == 0 && step[2] == 0) {
        centre = number;
        return;
    }
    if (count == max_neighbours) {
        return;
    }
    // Sorted by plane, with the cell's own last, so that one sweep reads little of x.
    const auto place = [](const int *along) { return (along[2] + 2) % 3; };
    int at = count++;
    for (; at > 0 && place(offset[at - 1]) > place(step); --at) {
        std::copy_n(offset[at - 1], 3, offset[at]);
        entry[at] = entry[at - 1];
    }
    std::copy_n(step, 3, offset[at]);
    entry[at] = number;
}

} // namespace hypre_ep

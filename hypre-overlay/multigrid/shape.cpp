// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/shape.hpp"

namespace hypre_ep {

bool Shape::read(const hypre_StructStencil *stencil) {
    *this = Shape();
    if (hypre_StructStencilNDim(stencil) > 3) {
        return false;
    }
    for (int number = 0; number < hypre_StructStencilSize(stencil); ++number) {
        int step[3] = {};
        for (int axis = 0; axis < hypre_StructStencilNDim(stencil); ++axis) {
            step[axis] = static_cast<int>(hypre_StructStencilElement(stencil, number)[axis]);
            reach[axis] = std::max(reach[axis], std::abs(step[axis]));
        }
        const bool is_centre = step[0] == 0 && step[1] == 0 && step[2] == 0;
        if (is_centre ? centre >= 0 : count == max_neighbours) {
            return false;
        }
        if (is_centre) {
            centre = number;
            continue;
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
    return centre >= 0 && count > 0 && *std::max_element(reach, reach + 3) == 1;
}

} // namespace hypre_ep

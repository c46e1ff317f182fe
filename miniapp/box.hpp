// SPDX-License-Identifier: Apache-2.0 OR MIT
// A box of cells, with both corners inside it, as hypre has them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace miniapp {

using Index = std::array<int, 3>;

struct Box {
    Index lower{};
    Index upper{};

    int size(int axis) const { return std::max(0, upper[axis] - lower[axis] + 1); }
    long long cells() const { return static_cast<long long>(size(0)) * size(1) * size(2); }

    bool contains(const Index &cell) const { return meet({cell, cell}).cells() > 0; }

    Box meet(const Box &other) const {
        Box common;
        for (int axis = 0; axis < 3; ++axis) {
            common.lower[axis] = std::max(lower[axis], other.lower[axis]);
            common.upper[axis] = std::min(upper[axis], other.upper[axis]);
        }
        return common;
    }

    Box grown() const {
        return {{lower[0] - 1, lower[1] - 1, lower[2] - 1},
                {upper[0] + 1, upper[1] + 1, upper[2] + 1}};
    }

    Box shifted(int axis, int distance) const {
        Box moved = *this;
        moved.lower[axis] += distance;
        moved.upper[axis] += distance;
        return moved;
    }

    // Cells are stored with x fastest.
    ptrdiff_t pitch(int axis) const { return axis == 0 ? 1 : pitch(axis - 1) * size(axis - 1); }

    ptrdiff_t offset(const Index &cell) const {
        return cell[0] - lower[0] +
               size(0) *
                   (cell[1] - lower[1] + static_cast<ptrdiff_t>(size(1)) * (cell[2] - lower[2]));
    }

    template <class Visit>
    void for_each(const Visit &visit) const {
        for (int k = lower[2]; k <= upper[2]; ++k) {
            for (int j = lower[1]; j <= upper[1]; ++j) {
                for (int i = lower[0]; i <= upper[0]; ++i) {
                    visit(Index{i, j, k});
                }
            }
        }
    }
};

} // namespace miniapp

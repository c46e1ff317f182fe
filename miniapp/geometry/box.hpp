// SPDX-License-Identifier: Apache-2.0 OR MIT
// A box of cells, with both corners inside it, as hypre has them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace miniapp {

using Index = std::array<int, 3>;
using Point = std::array<double, 3>;

struct Box {
    Index lower{};
    Index upper{};

    int size(int axis) const { return std::max(0, upper[axis] - lower[axis] + 1); }
    bool is_empty() const { return size(0) <= 0 || size(1) <= 0 || size(2) <= 0; }
    long long cells() const { return static_cast<long long>(size(0)) * size(1) * size(2); }

    bool contains(const Index &cell) const { return intersects({cell, cell}); }

    // Neither box may be empty.
    bool intersects(const Box &other) const {
        return lower[0] <= other.upper[0] && other.lower[0] <= upper[0] &&
               lower[1] <= other.upper[1] && other.lower[1] <= upper[1] &&
               lower[2] <= other.upper[2] && other.lower[2] <= upper[2];
    }

    Box hull(const Box &other) const {
        Box both;
        for (int axis = 0; axis < 3; ++axis) {
            both.lower[axis] = std::min(lower[axis], other.lower[axis]);
            both.upper[axis] = std::max(upper[axis], other.upper[axis]);
        }
        return both;
    }

    // The longest first, and of equals the last.
    Index axes_by_length() const {
        Index axes{0, 1, 2};
        std::sort(axes.begin(), axes.end(),
                  [&](int a, int b) { return size(a) != size(b) ? size(a) > size(b) : a > b; });
        return axes;
    }

    Box intersection(const Box &other) const {
        Box common;
        for (int axis = 0; axis < 3; ++axis) {
            common.lower[axis] = std::max(lower[axis], other.lower[axis]);
            common.upper[axis] = std::min(upper[axis], other.upper[axis]);
        }
        return common;
    }

    Box grown(int by = 1) const {
        return {{lower[0] - by, lower[1] - by, lower[2] - by},
                {upper[0] + by, upper[1] + by, upper[2] + by}};
    }

    Box shifted(const Index &by) const {
        return {{lower[0] + by[0], lower[1] + by[1], lower[2] + by[2]},
                {upper[0] + by[0], upper[1] + by[1], upper[2] + by[2]}};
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

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Smooth functions on the grid are sums or products of one factor for each axis.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <vector>

namespace miniapp {

constexpr double two_pi = 6.283185307179586;

// The cell inside `bounds` that a periodic axis makes of one in the layer around it.
inline int wrapped(const Box &bounds, int axis, int cell) {
    return bounds.lower[axis] + (cell - bounds.lower[axis] + bounds.size(axis)) % bounds.size(axis);
}

// Of the cell's centre, from 0 to 1 across `bounds`.
inline double position(const Box &bounds, int axis, int cell) {
    return (wrapped(bounds, axis, cell) - bounds.lower[axis] + 0.5) / bounds.size(axis);
}

// `value(axis, cell)` for each cell along each axis of a box.
class AxisTables {
public:
    template <class Value>
    AxisTables(const Box &box, const Value &value) : lower_(box.lower) {
        for (int axis = 0; axis < 3; ++axis) {
            for (int cell = box.lower[axis]; cell <= box.upper[axis]; ++cell) {
                tables_[axis].push_back(value(axis, cell));
            }
        }
    }

    double sum(const Index &cell) const { return at(0, cell) + at(1, cell) + at(2, cell); }
    double product(const Index &cell) const { return at(0, cell) * at(1, cell) * at(2, cell); }
    double along(int axis, int cell) const { return tables_[axis][cell - lower_[axis]]; }

private:
    double at(int axis, const Index &cell) const { return along(axis, cell[axis]); }

    Index lower_;
    std::array<std::vector<double>, 3> tables_;
};

} // namespace miniapp

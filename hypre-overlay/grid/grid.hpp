// SPDX-License-Identifier: Apache-2.0 OR MIT
// Views of a rank's share of a grid.
#pragma once

#include "ep/grid/region.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep {

// A list of boxes whose corners lie at any fixed distance in memory.
class Boxes {
public:
    Boxes() = default;
    Boxes(const Int *lo, const Int *hi, ptrdiff_t stride, Int count, int ndim)
        : lo_(lo), hi_(hi), stride_(stride), count_(count), ndim_(ndim) {}
    Boxes(const Region *first, Int count) : Boxes(first->lo, first->hi, 6, count, 3) {}

    Int size() const { return count_; }
    int ndim() const { return ndim_; }

    Region operator[](Int box) const {
        HYPRE_EP_ASSERT(box >= 0 && box < count_);
        Region region{};
        for (int axis = 0; axis < 3 && axis < ndim_; ++axis) {
            region.lo[axis] = lo_[box * stride_ + axis];
            region.hi[axis] = hi_[box * stride_ + axis];
        }
        return region;
    }

private:
    const Int *lo_ = nullptr;
    const Int *hi_ = nullptr;
    ptrdiff_t stride_ = 0;
    Int count_ = 0;
    int ndim_ = 3;
};

// Calls `visit(box number, its cells)` for each box that has any.
template <class Visit>
void for_each_box(const Boxes &boxes, const Visit &visit) {
    for (Int box = 0; box < boxes.size(); ++box) {
        if (const Region cells = boxes[box]; !cells.empty()) {
            visit(box, cells);
        }
    }
}

// Some of the cells of a box.
struct BoxPart {
    Int box;
    Region cells;
};

template <class Visit>
void for_each_box(const Array<BoxPart> &parts, const Visit &visit) {
    for (const BoxPart &part : parts) {
        visit(part.box, part.cells);
    }
}

struct Grid {
    Comm comm{};
    Int period[3]{}; // 0 along an axis that is not periodic
    Boxes boxes;

    bool has_odd_period() const { return std::any_of(period, period + 3, is_odd); }
};

// Calls `visit(shift)` for the grid itself, and for each periodic image beside it.
template <class Visit>
void for_each_period_shift(const Grid &grid, const Visit &visit) {
    for (int code = 0; code < 27; ++code) {
        const int laps[3] = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        Int shift[3] = {};
        bool exists = true;
        for (int axis = 0; axis < 3; ++axis) {
            shift[axis] = laps[axis] * grid.period[axis];
            exists = exists && (laps[axis] == 0 || shift[axis] != 0);
        }
        if (exists) {
            visit(shift);
        }
    }
}

} // namespace hypre_ep

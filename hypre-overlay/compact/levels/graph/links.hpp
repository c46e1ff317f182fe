// SPDX-License-Identifier: Apache-2.0 OR MIT
// A graph level's nodes lie in the cells of a grid. A cell has any number, in its slots, and a node
// is linked only to others in its own cell and the six around it.
#pragma once

#include "ep/compact/levels/overlaps.hpp"
#include "ep/grid/view.hpp"
#include "ep/runtime/owned.hpp"

#include <cstdint>

namespace hypre_ep::compact {

// Twice the axis, and one more for the upper side.
using Side = uint32_t;
// Added to the side, if the other node lies in the same cell.
constexpr Side in_cell = 8;

// A link has 28 bits for a number.
constexpr double most_nodes_of_a_rank = 0x1p28;

// Both of its nodes have it.
struct Link {
    Link() = default;
    Link(Int other, Side side, float value)
        : code(static_cast<uint32_t>(other) << 4 | side), conductance(value) {}

    // Its slot while sums are made, and then its number.
    Int other() const { return static_cast<Int>(code >> 4); }
    Side side() const { return code & 15; }
    int axis() const { return static_cast<int>(code >> 1 & 3); }

    uint32_t code;
    float conductance;
};

struct Node {
    float excess;
    float resistance[6]; // from its centre to each side of its cell
};

// Never divides by zero, whichever branches the compiler evaluates.
template <class T>
T inverse_or_zero(T value) {
    return T(value > 0) / (value + T(!(value > 0)));
}

// A bit for each side of a cell that leads into another block.
inline unsigned sides_leaving_block(const Region &bounds, const Coarsening &by, Int i, Int j,
                                    Int k) {
    const Int index[3] = {i, j, k};
    unsigned sides = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const Int second = index[axis] & by.shift[axis];
        const bool is_last = second == by.shift[axis] || index[axis] == bounds.hi[axis];
        const unsigned leaving = (second == 0 ? 1 : 0) | (is_last ? 2 : 0);
        sides |= bounds.hi[axis] > by.shift[axis] ? leaving << 2 * axis : 0;
    }
    return sides;
}

// The numbers of the nodes in a region for each of a rank's boxes.
class NodeTable {
public:
    struct Cell {
        Int first;
        Int count;
    };

    void allocate(const BoxList &regions) {
        ptrdiff_t cells = 0;
        for (size_t box = 0; box < regions.own_count; ++box) {
            cells += regions.boxes[regions.own + box].cells.cells();
        }
        cells_.assign_zeros(cells);
        views_.resize(0);
        Cell *next = cells_.data();
        for (size_t box = 0; box < regions.own_count; ++box) {
            const Region &region = regions.boxes[regions.own + box].cells;
            views_.push_back(packed_view(std::exchange(next, next + region.cells()), region));
        }
    }

    const View<Cell> &operator[](size_t box) const { return views_[box]; }

private:
    Array<Cell> cells_;
    Array<View<Cell>> views_;
};

} // namespace hypre_ep::compact

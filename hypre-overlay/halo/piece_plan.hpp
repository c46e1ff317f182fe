// SPDX-License-Identifier: Apache-2.0 OR MIT
// A plan in terms of boxes of cells. The values live only in the buffer: senders
// compute straight into it, and receivers read straight from it.
#pragma once

#include "ep/halo/pattern.hpp"
#include "ep/halo/plan.hpp"

namespace hypre_ep {

// Cells of one of this rank's boxes, or beside it, and where they lie in the buffer.
struct Piece {
    Int box;
    Region region;
    ptrdiff_t start;
};

// Longer rows are computed in parts, so that a wavefront's planes stay small.
constexpr Int max_row_cells = 2048;

class PiecePlan : public ExchangePlan {
public:
    struct Filter {
        int axis = -1; // if not negative, only layers that are odd, or only even, along this axis
        bool odd = false;
        bool skip_wraps = false; // leave out what a box that wraps would send itself along x
    };

    // Does not communicate. `boxes` are those that receive. Returns false if a piece lies in one.
    bool build(const Grid &grid, const Array<Region> &boxes, const HaloPattern &pattern,
               const Filter &filter);

    // Whether a box spans the whole period along x, so that each row, computed whole, is its own
    // neighbour.
    static bool wraps(const Grid &grid, const Region &box) {
        return grid.period[0] == box.size(0) && box.size(0) <= max_row_cells;
    }

    Span<Piece> sent() const { return {sent_.begin(), sent_.end()}; }
    Span<Piece> ghosts() const { return {ghosts_.begin(), ghosts_.end()}; }
    Span<Piece> ghosts_of(Int box) const {
        return {ghosts_.data() + first_ghost_[box], ghosts_.data() + first_ghost_[box + 1]};
    }

private:
    Array<Piece> sent_;
    Array<Piece> ghosts_; // in the order of their boxes
    Array<size_t> first_ghost_;
};

} // namespace hypre_ep

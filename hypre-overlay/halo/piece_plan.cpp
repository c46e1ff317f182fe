// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/piece_plan.hpp"

namespace hypre_ep {

bool PiecePlan::build(const Grid &grid, const Array<Region> &boxes, const HaloPattern &pattern,
                      const Filter &filter) {
    comm = grid.comm;
    const Int self = mpi::rank(comm);
    const auto is_wanted = [&](const HaloPiece &piece) {
        return filter.axis < 0 || is_odd(piece.as_received.lo[filter.axis]) == filter.odd;
    };
    const auto is_wrap = [&](const HaloPiece &piece) {
        const Region &box = boxes[piece.own_box];
        return piece.receiver_box == piece.own_box && wraps(grid, box) &&
               !box.spans(0, piece.as_received.lo[0]);
    };

    for (const HaloPiece &piece : pattern.sends) {
        const bool local = piece.rank == self;
        if (!is_wanted(piece) || (filter.skip_wraps && local && is_wrap(piece))) {
            continue;
        }
        const ptrdiff_t start =
            local ? add_local(piece.own.cells()) : add_send(piece.rank, piece.own.cells());
        sent_.push_back({piece.own_box, piece.own, start});
        if (local) {
            ghosts_.push_back({piece.receiver_box, piece.as_received, start});
        }
    }
    bool overlap = false;
    for (const HaloPiece &piece : pattern.receives) {
        overlap = overlap || !piece.own.intersection(boxes[piece.own_box]).empty();
        if (piece.rank != self && is_wanted(piece)) {
            ghosts_.push_back(
                {piece.own_box, piece.own, add_receive(piece.rank, piece.own.cells())});
        }
    }

    std::sort(ghosts_.begin(), ghosts_.end(),
              [](const Piece &a, const Piece &b) { return a.box < b.box; });
    for (Int box = 0; box <= static_cast<Int>(boxes.size()); ++box) {
        first_ghost_.push_back(
            std::partition_point(ghosts_.begin(), ghosts_.end(),
                                 [=](const Piece &piece) { return piece.box < box; }) -
            ghosts_.begin());
    }
    return !overlap;
}

} // namespace hypre_ep

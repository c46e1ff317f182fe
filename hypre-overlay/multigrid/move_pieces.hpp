// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/multigrid/level.hpp"
#include "ep/multigrid/pointwise.hpp"

namespace hypre_ep {

// Copies `cells_of(each piece's region)` from field to field, and calls `meanwhile` as they travel.
template <class T, class CellsOf, class Meanwhile>
void move_pieces(GhostPlan &plan, const Field<T> &from, const Field<T> &to, Array<T> &buffer,
                 const CellsOf &cells_of, const Meanwhile &meanwhile) {
    buffer.resize(plan.buffer_size());
    plan.expect(buffer.data());
    for (const Piece &piece : plan.sent()) {
        const Region cells = cells_of(piece.region);
        copy(cells, from[piece.box], packed_view(buffer.data() + piece.start, cells));
    }
    plan.send(buffer.data());
    meanwhile();
    plan.wait();
    for (const Piece &piece : plan.ghosts()) {
        const Region cells = cells_of(piece.region);
        copy(cells, packed_view(buffer.data() + piece.start, cells), to[piece.box]);
    }
}

} // namespace hypre_ep

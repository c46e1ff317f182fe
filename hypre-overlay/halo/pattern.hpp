// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which cells of a rank's boxes go to which boxes. Nothing here communicates.
#pragma once

#include "ep/grid/grid.hpp"
#include "ep/grid/stencil.hpp"

#include <tuple>

namespace hypre_ep {

// One piece, as either end knows it.
struct HaloPiece {
    Int rank; // of the other end
    Int receiver_box;
    Region as_received;
    Int own_box;
    Region own;

    // Both ends sort by this, so they agree on a message's layout without talking.
    auto key() const {
        return std::tuple(rank, receiver_box, as_received.lo[2], as_received.lo[1],
                          as_received.lo[0]);
    }
};

struct RankBox {
    Int rank;
    Int number; // among that rank's
    Region cells;
};

struct HaloPattern {
    // The ghosts that `stencil` reads, given the boxes of rank `self` and all that touch them.
    void find(const Grid &grid, const Stencil &stencil, const Array<RankBox> &boxes, Int self);
    void sort();

    Array<HaloPiece> sends;
    Array<HaloPiece> receives;
};

} // namespace hypre_ep

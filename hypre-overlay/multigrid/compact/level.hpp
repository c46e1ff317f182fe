// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level: a 7-point matrix as a conductance on each face, its vectors, and the way to the next.
#pragma once

#include "ep/multigrid/compact/transfer.hpp"

namespace hypre_ep::compact {

struct Arrays {
    float *face[3]; // minus the coupling to the lower neighbour
    // One over the diagonal. It is negated in a cell with no neighbours, and 0 where there is no
    // equation. Only cells where it is positive take part in restriction and interpolation.
    float *inverse;
    float *b;
    float *x;
    float *smoothed; // only on a device, where a pass cannot work in place

    // The row sum, from walls and mass terms. It is needed only until the first cycle.
    constexpr float *excess() const { return x; }
};

// The aggregates of a level's boxes, each on the rank of its cells. One that straddles two boxes
// is kept in both.
struct Aggregates {
    Coarsening coarsening;
    Storage storage;
    bool are_shared = false;
    Transfer to_coarse;
    Transfer from_coarse;

    float *values() const { return storage.array(0); }
};

struct Level {
    // Once the layout is final. Without ghosts, the level cannot be smoothed.
    void allocate(bool with_ghosts);
    // Plans the transfers to and from `coarse`.
    void link(const Coarsening &coarsening, const Level &coarse);
    // Adds the aggregates' values up in an array of `coarse`, ghosts included.
    void send_aggregates(const Level &coarse, float *array) const;

    Transfer::End own_cells() const {
        return {layout, storage, [](const Region &cells) { return cells; }};
    }
    Transfer::End stored_cells() const {
        return {layout, storage, [&](const Region &cells) { return layout.with_ghosts(cells); }};
    }

    Layout layout;
    Storage storage;
    Arrays arrays{};
    Transfer ghosts;
    Owned<Aggregates> aggregates; // null on the last level
};

} // namespace hypre_ep::compact

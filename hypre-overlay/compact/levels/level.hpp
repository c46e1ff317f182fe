// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level: a 7-point matrix as a conductance on each face, its vectors, and the way to the next.
#pragma once

#include "ep/compact/levels/shared_rows.hpp"
#include "ep/compact/levels/transfer.hpp"

namespace hypre_ep::compact {

struct Arrays {
    float *face[3]; // minus the coupling to the lower neighbour
    // One over the diagonal. It is negated in a cell with no neighbours, and 0 where there is no
    // equation. Only cells where it is positive take part in restriction and interpolation.
    float *inverse;
    // The row sum, from walls and mass terms. Below the finest level only the set-up needs it, and
    // it shares x's memory.
    float *excess;
    float *b;
    float *x;
    float *smoothed; // only on a device, where a pass cannot work in place
    // Only on the finest level: the Krylov loop's direction, and one over each row's weight.
    float *direction;
    float *unweight;
};

// The aggregates of a level's boxes, each on the rank of its cells. One that straddles two boxes
// is kept in both.
struct Aggregates {
    Coarsening coarsening;
    Storage storage;
    bool are_shared = false;
    Transfer to_coarse;
    Transfer from_coarse;

    // The set-up sums faces, inner faces and the excess at once. A cycle needs only one array.
    static constexpr int arrays = 7;
    float *values(int number = 0) const { return storage.array(number); }
};

// See EqualNeighbours.
struct EqualFaces {
    bool exist;
    float along[3];
};

struct Level {
    // Once the layout is final. Without ghosts, the level cannot be smoothed.
    void allocate(bool with_ghosts, bool is_finest);
    // Of the finest level, if few of its rows will be shared.
    void advise_huge_pages_for_coefficients() const;
    // Plans the transfers to and from `coarse`.
    void link(const Coarsening &coarsening, const Level &coarse);
    // Adds the aggregates' values up in an array of `coarse`, ghosts included.
    void send_aggregates(const Level &coarse, float *array, int number = 0) const;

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
    SharedRows shared_rows;
    Array<EqualFaces> equal_faces; // of each box, if a back end has looked for them
    Owned<Aggregates> aggregates;  // null on the last level
};

} // namespace hypre_ep::compact

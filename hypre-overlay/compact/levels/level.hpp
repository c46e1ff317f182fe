// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level: a 7-point matrix as a conductance on each face, its vectors, and the way to the next.
#pragma once

#include "ep/compact/levels/shared_rows.hpp"
#include "ep/compact/levels/transfer.hpp"

namespace hypre_ep::compact {

// T is the type of a cycle's vectors.
template <class T>
struct ArraysOf {
    float *face[3]; // minus the coupling to the lower neighbour
    // One over the diagonal, or 0 where there is no equation. It is negated in a cell that has no
    // neighbours or is split off, which then takes no part in its block's sum and correction.
    float *inverse;
    // The row sum, from walls and mass terms. Below the finest level only the set-up needs it, and
    // it shares x's memory.
    float *excess;
    T *b;
    T *x;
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
    float weight = 1; // of the correction

    // The set-up sums the faces and the excess at once. A cycle needs only one array.
    static constexpr int arrays = 4;
    template <class T = float>
    T *values(int number = 0) const {
        return storage.array<T>(number);
    }
};

// The cells that do not belong to the first aggregate of their block, and that have a residual
// after the way down.
struct SplitCells {
    struct Index {
        Int i, j, k;
    };

    device::Values<Index> cells;
    Array<Int> ends; // of each box's
    CycleValues residuals;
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
    void allocate_aggregates(const Coarsening &by);
    // Plans the transfers to and from a structured level.
    void link(const Level &coarse);
    // Adds the aggregates' values up in an array of `coarse`, and in its ghosts if they are deep.
    template <class T>
    void send_aggregates(const Level &coarse, T *array, int number = 0) const {
        if (aggregates->are_shared) {
            coarse.storage.clear(array);
        }
        aggregates->to_coarse.run(aggregates->values<T>(number), array, aggregates->are_shared);
    }

    void allocate_doubles();
    template <class T>
    ArraysOf<T> arrays_of() const {
        if constexpr (std::is_same_v<T, float>) {
            return arrays;
        } else {
            return {{arrays.face[0], arrays.face[1], arrays.face[2]},
                    arrays.inverse,
                    arrays.excess,
                    storage.array<T>(0),
                    storage.array<T>(1),
                    nullptr,
                    nullptr,
                    nullptr};
        }
    }

    // The way down ends with a sweep of the black cells, which leaves them no residual, unless they
    // have black neighbours across an odd period.
    int last_colour_to_transfer() const { return layout.has_odd_period() ? 1 : 0; }

    Region rows_of_stage(const StoredBox &box, int stage) const {
        return layout.has_deep_ghosts ? box.rows_of_stage(stage) : box.cells;
    }
    // Without deep ghosts, it fetches what the stage before has changed.
    template <class T>
    void exchange_before(int stage, T *x) {
        if (stage > 0 && !layout.has_deep_ghosts) {
            ghosts_of_colour[(stage - 1) % 2].run(x, x);
        }
    }

    Transfer::End own_cells() const { return {layout, storage, same_cells}; }

    Layout layout;
    Storage storage;
    Arrays arrays{};
    Transfer ghosts;
    Transfer ghosts_of_colour[2]; // the nearest, if there are no deep ones
    SharedRows shared_rows;
    Array<EqualFaces> equal_faces; // of each box, if a back end has looked for them
    Owned<Aggregates> aggregates;  // null on the last level
    Owned<SplitCells> split_cells; // if the next level is a graph
    int visits = 1;                // for each one of the level above
};

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the overlay keeps with a caller's grid, and with the grid of its merged boxes.
#pragma once

#include "ep/adapter/views.hpp"
#include "ep/capture/numbering.hpp"
#include "ep/grid/box_tree.hpp"

namespace hypre_ep {

struct GridState {
    explicit GridState(hypre_StructGrid *grid);
    GridState(const GridState &) = delete;
    GridState &operator=(const GridState &) = delete;
    ~GridState();

    // Null for hypre's own grids, and in more than three dimensions.
    static GridState *of(hypre_StructGrid *grid) {
        return static_cast<GridState *>(grid->ep_state);
    }

    static bool is_merged(hypre_StructGrid *grid) {
        return of(grid) != nullptr && of(grid)->is_merged_grid;
    }

    BoxTree tree;
    bool boxes_overlap;
    capture::GridSolves solves;

    // These four are the same on all ranks. A rank that merges nothing has its own boxes there.
    Reference<hypre_StructGrid> merged;
    bool has_small_boxes = false; // copying to `merged` pays for every solver
    bool was_in_use = false; // before Assemble, so a matrix may have stock's layout on some ranks
    bool is_merged_grid = false;
    hypre_StructGrid *given = nullptr; // the caller's grid, while it lasts
};

// One of the caller's boxes, and the merged box that holds it.
struct Member {
    HYPRE_Int box;
    Region cells;
    HYPRE_Int owner;
    Region whole;

    // Such tiles cover the merged box and its ghosts once.
    Region tile(const Region &stored) const {
        Region tile = cells;
        for (int axis = 0; axis < 3; ++axis) {
            tile.lo[axis] = (cells.lo[axis] == whole.lo[axis] ? stored : cells).lo[axis];
            tile.hi[axis] = (cells.hi[axis] == whole.hi[axis] ? stored : cells).hi[axis];
        }
        return tile;
    }
};

template <class Visit>
void for_each_member(hypre_StructGrid *given, hypre_StructGrid *merged, const Visit &visit) {
    const Boxes boxes = view_of(hypre_StructGridBoxes(given));
    const Boxes large = view_of(hypre_StructGridBoxes(merged));
    const GridState &state = *GridState::of(merged);
    for_each_box(boxes, [&](HYPRE_Int box, const Region &cells) {
        const HYPRE_Int owner = large.size() == boxes.size() ? box : state.tree.find_any(cells);
        if (owner >= 0 && owner < large.size()) {
            visit(Member{box, cells.intersection(large[owner]), owner, large[owner]});
        }
    });
}

// Of two matrices that a caller uses together, one may be a merged copy and the other not.
inline bool have_same_boxes(hypre_StructMatrix *one, hypre_StructMatrix *other) {
    return GridState::is_merged(hypre_StructMatrixGrid(one)) ==
           GridState::is_merged(hypre_StructMatrixGrid(other));
}

} // namespace hypre_ep

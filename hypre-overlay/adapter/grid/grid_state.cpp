// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/grid/grid_state.hpp"

#include "ep/adapter/endpoints/hooks.h"
#include "ep/adapter/grid/hooks.h"
#include "ep/grid/merge.hpp"
#include "ep/runtime/context.hpp"

namespace hypre_ep {
namespace {

// Returns why this rank's boxes stay as they are, or null with the merged ones in `boxes`.
const char *try_to_merge(hypre_StructGrid *grid, Array<Region> &boxes) {
    if (!settings().merge_boxes) {
        return "HYPRE_EP_MERGE_BOXES is 0";
    }
    if (GridState::of(grid)->boxes_overlap) {
        return "some overlap";
    }
    for_each_box(view_of(hypre_StructGridBoxes(grid)),
                 [&](HYPRE_Int /*box*/, const Region &cells) { boxes.push_back(cells); });
    if (wide(boxes.size()) < hypre_StructGridNumBoxes(grid)) {
        return "some are empty";
    }
    merge_boxes(boxes, static_cast<int>(hypre_StructGridNDim(grid)));
    return wide(boxes.size()) == hypre_StructGridNumBoxes(grid) ? "none join" : nullptr;
}

// Whether merging saves one ghost for every 16 cells, as it does on boxes of up to about 48^3, or
// twice that with the compact cycle.
bool saves_many_ghosts(hypre_StructGrid *grid, const Array<Region> &merged) {
    const double ghosts = settings().compact_cycle ? 4 : 2; // its own are deeper
    const auto with_ghosts = [=, ndim = hypre_StructGridNDim(grid)](const Region &box) {
        double cells = 1;
        for (int axis = 0; axis < ndim; ++axis) {
            cells *= box.size(axis) + (box.size(axis) > 1 ? ghosts : 0.0);
        }
        return cells;
    };
    double before = 0;
    double after = 0;
    for_each_box(view_of(hypre_StructGridBoxes(grid)),
                 [&](HYPRE_Int /*box*/, const Region &box) { before += with_ghosts(box); });
    for (const Region &box : merged) {
        after += with_ghosts(box);
    }
    constexpr double work_of_a_box = 512;
    before += work_of_a_box * static_cast<double>(hypre_StructGridNumBoxes(grid) - merged.size());
    return before > after + after / 16;
}

// Collective. Without `boxes` it has the given ones.
Reference<hypre_StructGrid> make_merged_grid(hypre_StructGrid *given, const Array<Region> *boxes) {
    hypre_StructGrid *grid = nullptr;
    hypre_StructGridCreate(hypre_StructGridComm(given), hypre_StructGridNDim(given), &grid);
    if (boxes == nullptr) {
        hypre_AppendBoxArray(hypre_StructGridBoxes(given), hypre_StructGridBoxes(grid));
    } else {
        for (const Region &box : *boxes) {
            hypre_Index lower = {box.lo[0], box.lo[1], box.lo[2]};
            hypre_Index upper = {box.hi[0], box.hi[1], box.hi[2]};
            hypre_StructGridSetExtents(grid, lower, upper);
        }
    }
    hypre_StructGridSetPeriodic(grid, hypre_StructGridPeriodic(given));
    hypre_StructGridSetNumGhost(grid, hypre_StructGridNumGhost(given));
    hypre_StructGridSetMaxDistance(grid, hypre_StructGridMaxDistance(given));
    hypre_StructGridAssemble(grid);
    Owned<GridState> state = make<GridState>(grid);
    state->is_merged_grid = true;
    state->given = given;
    grid->ep_state = state.release();
    return Reference<hypre_StructGrid>(grid);
}

// Collective.
void merge(hypre_StructGrid *grid) {
    const MPI_Comm comm = hypre_StructGridComm(grid);
    Array<Region> boxes;
    const char *obstacle = try_to_merge(grid, boxes);
    HYPRE_Int here[3] = {obstacle != nullptr              ? 0
                         : saves_many_ghosts(grid, boxes) ? 2
                                                          : 1,
                         hypre_StructGridRefCount(grid), capture::GridSolves::propose_name(comm)};
    HYPRE_Int most[3] = {};
    hypre_MPI_Allreduce(here, most, 3, HYPRE_MPI_INT, hypre_MPI_MAX, comm);
    GridState &state = *GridState::of(grid);
    state.has_small_boxes = most[0] == 2;
    state.was_in_use = most[1] > 1;
    state.solves.name = most[2];
    if (most[0] > 0) {
        state.merged = make_merged_grid(grid, obstacle == nullptr ? &boxes : nullptr);
    }
    const long long given = hypre_StructGridNumBoxes(grid);
    if (obstacle == nullptr) {
        report_once(comm, "grid: rank 0 merged %lld boxes into %zu%s", given, boxes.size(),
                    state.has_small_boxes ? "" : ", for SMG alone: they are large already");
    } else if (given > 1) {
        report_once(comm, "grid: rank 0 keeps its %lld boxes: %s", given, obstacle);
    }
}

} // namespace

GridState::GridState(hypre_StructGrid *grid)
    : tree(view_of(hypre_StructGridBoxes(grid))), boxes_overlap(tree.any_overlap()) {
    ++current_context().grids;
}

GridState::~GridState() {
    if (--current_context().grids <= 0) {
        current_context().grids = 0; // an endpoint may have made it
        current_context().idle_solver.reset();
    }
    if (merged != nullptr) {
        of(merged.get())->given = nullptr;
    }
}

} // namespace hypre_ep

using namespace hypre_ep;

HYPRE_Int hypre_EPGridAssemble(hypre_StructGrid *grid) {
    // Every Struct program comes here, with or without HYPRE_Initialize.
    check_environment();
    const bool is_refused = hypre_EPCheckCommunicator(hypre_StructGridComm(grid)) != 0;

    const bool is_new = hypre_StructGridBoxMan(grid) == nullptr;
    hypre_StructGridAssemble(grid);
    if (is_new && !is_refused && hypre_StructGridNDim(grid) <= 3) {
        grid->ep_state = make<GridState>(grid).release();
        merge(grid);
    }
    return hypre_error_flag;
}

void hypre_EPGridDestroy(hypre_StructGrid *grid) {
    const Owned<GridState> owner(GridState::of(grid));
}

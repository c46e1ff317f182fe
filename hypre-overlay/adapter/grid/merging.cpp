// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/endpoints/hooks.h"
#include "ep/adapter/grid/hooks.h"
#include "ep/adapter/views.hpp"
#include "ep/grid/merge.hpp"
#include "ep/runtime/context.hpp"

namespace hypre_ep {
namespace {

// Returns why the boxes stay as they are, or null if they were merged.
const char *try_to_merge(hypre_StructGrid *grid) {
    hypre_BoxArray *given = hypre_StructGridBoxes(grid);
    if (!settings().merge_boxes) {
        return "HYPRE_EP_MERGE_BOXES is 0";
    }
    if (hypre_StructGridBoxMan(grid) != nullptr || hypre_StructGridIDs(grid) != nullptr) {
        return "they are numbered already";
    }
    if (hypre_StructGridRefCount(grid) > 1) {
        return "a matrix or vector already uses the grid";
    }

    // SMG then reads old ghosts of its caller's vectors, which no unmerged copy can have.
    if (const HYPRE_Int period = hypre_StructGridPeriodic(grid)[0]; period > 1 && period % 2 == 1) {
        return "the period along x is odd";
    }
    const HYPRE_Int ndim = hypre_StructGridNDim(grid);
    if (ndim > 3) {
        return "they have more than three dimensions";
    }
    Array<Region> boxes;
    for_each_box(view_of(given),
                 [&](HYPRE_Int /*box*/, const Region &cells) { boxes.push_back(cells); });
    if (!merge_boxes(boxes, static_cast<int>(ndim))) {
        return "some overlap";
    }
    const auto count = static_cast<HYPRE_Int>(boxes.size());
    if (count == 0 || count == hypre_BoxArraySize(given)) {
        return "none join";
    }

    hypre_StructGridCallerBoxes(grid) = given;
    hypre_StructGridBoxes(grid) = hypre_BoxArrayCreate(count, ndim);
    for (HYPRE_Int box = 0; box < count; ++box) {
        std::copy_n(boxes[box].lo, ndim, hypre_BoxIMin(hypre_StructGridBox(grid, box)));
        std::copy_n(boxes[box].hi, ndim, hypre_BoxIMax(hypre_StructGridBox(grid, box)));
    }
    return nullptr;
}

} // namespace
} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPMergeBoxes(hypre_StructGrid *grid) {
    // Every Struct program comes here, with or without HYPRE_Initialize.
    check_environment();
    hypre_EPCheckCommunicator(hypre_StructGridComm(grid));

    const HYPRE_Int given = hypre_StructGridNumBoxes(grid);
    const char *obstacle = try_to_merge(grid);
    if (obstacle == nullptr) {
        report_once(hypre_StructGridComm(grid), "grid: rank 0 merged %lld boxes into %lld",
                    wide(given), wide(hypre_StructGridNumBoxes(grid)));
    } else if (given > 1) {
        report_once(hypre_StructGridComm(grid), "grid: rank 0 keeps its %lld boxes: %s",
                    wide(given), obstacle);
    }
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/grid/huge_pages.hpp"

#include "ep/adapter/grid/grid_state.hpp"
#include "ep/adapter/grid/hooks.h"

using namespace hypre_ep;

void hypre_EPMatrixHugePages(hypre_StructMatrix *matrix) {
    advise_huge_pages(view_of(matrix), hypre_StructMatrixData(matrix), sizeof(HYPRE_Complex));
}

void hypre_EPVectorHugePages(hypre_StructVector *vector) {
    if (is_on_host(hypre_StructVectorMemoryLocation(vector))) {
        Vector view = view_of(vector);
        // The ghosts of small boxes are written when the solution is copied back.
        const GridState *grid = GridState::of(hypre_StructVectorGrid(vector));
        view.boxes = grid != nullptr && grid->has_small_boxes ? view.stored : view.boxes;
        advise_huge_pages(view);
    }
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finds the boxes that a write or a read touches. Several threads may do so at once.
#include "ep/adapter/grid/cells.h"

#include "ep/adapter/grid/grid_state.hpp"
#include "ep/adapter/grid/hooks.h"

using namespace hypre_ep;

HYPRE_Int *hypre_EPFindBoxes(hypre_StructGrid *grid, hypre_Box *region, HYPRE_Int *count) {
    constexpr HYPRE_Int few_boxes = 8;
    const GridState *state = GridState::of(grid);
    if (state == nullptr || hypre_StructGridNumBoxes(grid) <= few_boxes) {
        return nullptr;
    }
    Array<HYPRE_Int> numbers;
    state->tree.find_all(region_of(region), numbers);
    *count = static_cast<HYPRE_Int>(numbers.size());
    return numbers.release();
}

HYPRE_Int hypre_EPFindCell(hypre_StructGrid *grid, const HYPRE_Int *index) {
    const GridState *state = GridState::of(grid);
    if (state == nullptr || state->boxes_overlap) {
        return -1;
    }
    const HYPRE_Int ndim = hypre_StructGridNDim(grid);
    const HYPRE_Int j = ndim > 1 ? index[1] : 0;
    const HYPRE_Int k = ndim > 2 ? index[2] : 0;
    // If none holds it, any box will do.
    return std::max<HYPRE_Int>(0, state->tree.find_any({{index[0], j, k}, {index[0], j, k}}));
}

void hypre_EPStockVectorCell(hypre_StructVector *vector, const HYPRE_Int *index,
                             HYPRE_Complex *value, HYPRE_Int action) {
    hypre_Index whole = {};
    std::copy_n(index, hypre_StructVectorNDim(vector), whole);
    hypre_StructVectorSetValues(vector, whole, value, action, -1, 0);
}

void hypre_EPStockMatrixCell(hypre_StructMatrix *matrix, const HYPRE_Int *index, HYPRE_Int count,
                             HYPRE_Int *entries, HYPRE_Complex *values, HYPRE_Int action) {
    hypre_Index whole = {};
    std::copy_n(index, hypre_StructMatrixNDim(matrix), whole);
    hypre_StructMatrixSetValues(matrix, whole, count, entries, values, action, -1, 0);
}

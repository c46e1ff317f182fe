// SPDX-License-Identifier: Apache-2.0 OR MIT
// Values move through hypre's own SetBoxValues, so this also serves data on a device.
#include "ep/adapter/grid/split.hpp"

#include "ep/adapter/grid/hooks.h"

namespace hypre_ep {
namespace {

constexpr HYPRE_Int with_ghosts = 1;

hypre_BoxArray *boxes_of_caller(hypre_StructGrid *grid) {
    hypre_BoxArray *given = hypre_StructGridCallerBoxes(grid);
    return given != nullptr ? given : hypre_StructGridBoxes(grid);
}

// Calls `visit(number of a caller's box, that box, number of the merged box that holds it)`.
template <class Visit>
void for_each_caller_box(hypre_StructGrid *grid, const Visit &visit) {
    hypre_BoxArray *given = boxes_of_caller(grid);
    for (HYPRE_Int i = 0; i < hypre_BoxArraySize(given); ++i) {
        hypre_Box *box = hypre_BoxArrayBox(given, i);
        const HYPRE_Int first = given == hypre_StructGridBoxes(grid) ? i : 0;
        for (HYPRE_Int owner = first; owner < hypre_StructGridNumBoxes(grid); ++owner) {
            if (hypre_BoxVolume(box) > 0 &&
                hypre_IndexInBox(hypre_BoxIMin(box), hypre_StructGridBox(grid, owner)) != 0) {
                visit(i, box, owner);
                break;
            }
        }
    }
}

bool varies(hypre_StructMatrix *matrix, HYPRE_Int entry) {
    hypre_IndexRef offset = hypre_StructStencilElement(hypre_StructMatrixStencil(matrix), entry);
    const HYPRE_Int constant = hypre_StructMatrixConstantCoefficient(matrix);
    return constant == 0 ||
           (constant == 2 && hypre_IndexEqual(offset, 0, hypre_StructMatrixNDim(matrix)) != 0);
}

} // namespace

Reference<hypre_StructGrid> grid_of_caller(hypre_StructGrid *merged) {
    hypre_StructGrid *grid = nullptr;
    hypre_StructGridCreate(hypre_StructGridComm(merged), hypre_StructGridNDim(merged), &grid);
    hypre_AppendBoxArray(boxes_of_caller(merged), hypre_StructGridBoxes(grid));
    hypre_StructGridSetPeriodic(grid, hypre_StructGridPeriodic(merged));
    hypre_StructGridSetNumGhost(grid, hypre_StructGridNumGhost(merged));
    return Reference<hypre_StructGrid>(grid);
}

hypre_StructVector *vector_on(hypre_StructGrid *grid, hypre_StructVector *like) {
    hypre_StructVector *vector = hypre_StructVectorCreate(hypre_StructVectorComm(like), grid);
    hypre_StructVectorMemoryLocation(vector) = hypre_StructVectorMemoryLocation(like);
    hypre_StructVectorSetNumGhost(vector, hypre_StructVectorNumGhost(like));
    hypre_StructVectorInitialize(vector);
    return vector;
}

hypre_StructMatrix *matrix_on(hypre_StructGrid *grid, hypre_StructMatrix *like) {
    hypre_StructMatrix *matrix = hypre_StructMatrixCreate(hypre_StructMatrixComm(like), grid,
                                                          hypre_StructMatrixUserStencil(like));
    hypre_StructMatrixMemoryLocation(matrix) = hypre_StructMatrixMemoryLocation(like);
    hypre_StructMatrixSymmetric(matrix) = hypre_StructMatrixSymmetric(like);
    hypre_StructMatrixConstantCoefficient(matrix) = hypre_StructMatrixConstantCoefficient(like);
    // Initialize would add the ghosts of symmetric storage a second time.
    hypre_BoxArray *data_space = hypre_BoxArrayDuplicate(hypre_StructGridBoxes(grid));
    for (HYPRE_Int i = 0; i < hypre_BoxArraySize(data_space); ++i) {
        hypre_BoxGrowByArray(hypre_BoxArrayBox(data_space, i), hypre_StructMatrixNumGhost(like));
    }
    hypre_StructMatrixDataSpace(matrix) = data_space;
    hypre_StructMatrixInitialize(matrix);
    hypre_StructMatrixSetNumGhost(matrix, hypre_StructMatrixNumGhost(like));
    return matrix;
}

void move_values(hypre_StructVector *split, hypre_StructVector *merged, Towards way) {
    for_each_caller_box(
        hypre_StructVectorGrid(merged), [&](HYPRE_Int i, hypre_Box *box, HYPRE_Int owner) {
            hypre_StructVectorSetBoxValues(merged, box, hypre_StructVectorBox(split, i),
                                           hypre_StructVectorBoxData(split, i),
                                           static_cast<HYPRE_Int>(way), owner, 0);
        });
}

// An assembled matrix has its neighbours' values in its ghosts, so splitting takes those too.
void move_values(hypre_StructMatrix *split, hypre_StructMatrix *merged, Towards way) {
    const HYPRE_Int entries = hypre_StructStencilSize(hypre_StructMatrixStencil(merged));
    for_each_caller_box(
        hypre_StructMatrixGrid(merged), [&](HYPRE_Int i, hypre_Box *box, HYPRE_Int owner) {
            hypre_Box *data_box = hypre_StructMatrixBox(split, i);
            for (HYPRE_Int entry = 0; entry < entries; ++entry) {
                if (varies(merged, entry)) {
                    hypre_StructMatrixSetBoxValues(merged, way == Towards::split ? data_box : box,
                                                   data_box, 1, &entry,
                                                   hypre_StructMatrixBoxData(split, i, entry),
                                                   static_cast<HYPRE_Int>(way), owner, with_ghosts);
                }
            }
        });
}

} // namespace hypre_ep

using namespace hypre_ep;

hypre_StructVector *hypre_EPVectorSplit(hypre_StructVector *vector) {
    hypre_StructVector *split =
        vector_on(grid_of_caller(hypre_StructVectorGrid(vector)).get(), vector);
    move_values(split, vector, Towards::split);
    return split;
}

HYPRE_Int hypre_EPVectorJoin(hypre_StructVector *split, hypre_StructVector *vector) {
    move_values(split, vector, Towards::merged);
    return hypre_StructVectorDestroy(split);
}

hypre_StructMatrix *hypre_EPMatrixSplit(hypre_StructMatrix *matrix) {
    hypre_StructMatrix *split =
        matrix_on(grid_of_caller(hypre_StructMatrixGrid(matrix)).get(), matrix);
    move_values(split, matrix, Towards::split);
    return split;
}

HYPRE_Int hypre_EPMatrixJoin(hypre_StructMatrix *split, hypre_StructMatrix *matrix) {
    move_values(split, matrix, Towards::merged);
    return hypre_StructMatrixDestroy(split);
}

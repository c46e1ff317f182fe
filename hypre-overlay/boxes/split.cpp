// SPDX-License-Identifier: Apache-2.0 OR MIT
// Values move through hypre's own SetBoxValues, so this also serves data on a device.
#include "ep/boxes/hooks.h"

namespace {

constexpr HYPRE_Int get = -1;
constexpr HYPRE_Int set = 0;
constexpr HYPRE_Int with_ghosts = 1;

// It is never assembled: it only has to hold data, and Assemble would communicate.
hypre_StructGrid *grid_of_caller(hypre_StructGrid *merged) {
    hypre_StructGrid *grid = nullptr;
    hypre_StructGridCreate(hypre_StructGridComm(merged), hypre_StructGridNDim(merged), &grid);
    hypre_AppendBoxArray(hypre_StructGridCallerBoxes(merged), hypre_StructGridBoxes(grid));
    return grid;
}

// Calls `visit(number of a caller's box, that box, number of the merged box that holds it)`.
template <class Visit>
void for_each_caller_box(hypre_StructGrid *grid, const Visit &visit) {
    hypre_BoxArray *given = hypre_StructGridCallerBoxes(grid);
    for (HYPRE_Int i = 0; i < hypre_BoxArraySize(given); ++i) {
        hypre_Box *box = hypre_BoxArrayBox(given, i);
        for (HYPRE_Int owner = 0; owner < hypre_StructGridNumBoxes(grid); ++owner) {
            if (hypre_BoxVolume(box) > 0 &&
                hypre_IndexInBox(hypre_BoxIMin(box), hypre_StructGridBox(grid, owner)) != 0) {
                visit(i, box, owner);
                break;
            }
        }
    }
}

void move_values(hypre_StructVector *split, hypre_StructVector *vector, HYPRE_Int action) {
    for_each_caller_box(
        hypre_StructVectorGrid(vector), [&](HYPRE_Int i, hypre_Box *box, HYPRE_Int owner) {
            hypre_StructVectorSetBoxValues(vector, box, hypre_StructVectorBox(split, i),
                                           hypre_StructVectorBoxData(split, i), action, owner, 0);
        });
}

bool varies(hypre_StructMatrix *matrix, HYPRE_Int entry) {
    hypre_IndexRef offset = hypre_StructStencilElement(hypre_StructMatrixStencil(matrix), entry);
    const HYPRE_Int constant = hypre_StructMatrixConstantCoefficient(matrix);
    return constant == 0 ||
           (constant == 2 && hypre_IndexEqual(offset, 0, hypre_StructMatrixNDim(matrix)) != 0);
}

// An assembled matrix has its neighbours' values in its ghosts, so reading takes those too.
void move_values(hypre_StructMatrix *split, hypre_StructMatrix *matrix, HYPRE_Int action) {
    const HYPRE_Int entries = hypre_StructStencilSize(hypre_StructMatrixStencil(matrix));
    for_each_caller_box(hypre_StructMatrixGrid(matrix), [&](HYPRE_Int i, hypre_Box *box,
                                                            HYPRE_Int owner) {
        hypre_Box *data_box = hypre_StructMatrixBox(split, i);
        for (HYPRE_Int entry = 0; entry < entries; ++entry) {
            if (varies(matrix, entry)) {
                hypre_StructMatrixSetBoxValues(matrix, action == get ? data_box : box, data_box, 1,
                                               &entry, hypre_StructMatrixBoxData(split, i, entry),
                                               action, owner, with_ghosts);
            }
        }
    });
}

} // namespace

hypre_StructVector *hypre_EPVectorSplit(hypre_StructVector *vector) {
    hypre_StructGrid *grid = grid_of_caller(hypre_StructVectorGrid(vector));
    hypre_StructVector *split = hypre_StructVectorCreate(hypre_StructVectorComm(vector), grid);
    hypre_StructGridDestroy(grid);
    hypre_StructVectorMemoryLocation(split) = hypre_StructVectorMemoryLocation(vector);
    hypre_StructVectorSetNumGhost(split, hypre_StructVectorNumGhost(vector));
    hypre_StructVectorInitialize(split);
    move_values(split, vector, get);
    return split;
}

HYPRE_Int hypre_EPVectorJoin(hypre_StructVector *split, hypre_StructVector *vector) {
    move_values(split, vector, set);
    return hypre_StructVectorDestroy(split);
}

hypre_StructMatrix *hypre_EPMatrixSplit(hypre_StructMatrix *matrix) {
    hypre_StructGrid *grid = grid_of_caller(hypre_StructMatrixGrid(matrix));
    hypre_StructMatrix *split = hypre_StructMatrixCreate(hypre_StructMatrixComm(matrix), grid,
                                                         hypre_StructMatrixUserStencil(matrix));
    hypre_StructMatrixMemoryLocation(split) = hypre_StructMatrixMemoryLocation(matrix);
    hypre_StructMatrixSymmetric(split) = hypre_StructMatrixSymmetric(matrix);
    hypre_StructMatrixConstantCoefficient(split) = hypre_StructMatrixConstantCoefficient(matrix);

    // Initialize would add the ghosts of symmetric storage a second time.
    hypre_BoxArray *data_space = hypre_BoxArrayDuplicate(hypre_StructGridBoxes(grid));
    for (HYPRE_Int i = 0; i < hypre_BoxArraySize(data_space); ++i) {
        hypre_BoxGrowByArray(hypre_BoxArrayBox(data_space, i), hypre_StructMatrixNumGhost(matrix));
    }
    hypre_StructMatrixDataSpace(split) = data_space;
    hypre_StructGridDestroy(grid);
    hypre_StructMatrixInitialize(split);
    move_values(split, matrix, get);
    return split;
}

HYPRE_Int hypre_EPMatrixJoin(hypre_StructMatrix *split, hypre_StructMatrix *matrix) {
    move_values(split, matrix, set);
    return hypre_StructMatrixDestroy(split);
}

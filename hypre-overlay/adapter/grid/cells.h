/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * The public calls on one cell. They are inline, since one more call would take a third of their
 * time. An `action` is stock's: 0 sets, 1 adds and -1 gets.
 */
#ifndef HYPRE_EP_CELLS_H
#define HYPRE_EP_CELLS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The only box that can hold the cell, or -1 if stock's call must try them all. */
HYPRE_Int hypre_EPFindCell(hypre_StructGrid *grid, const HYPRE_Int *index);

/* Stock's calls, for an index that may be shorter than theirs. */
void hypre_EPStockVectorCell(hypre_StructVector *vector, const HYPRE_Int *index,
                             HYPRE_Complex *value, HYPRE_Int action);
void hypre_EPStockMatrixCell(hypre_StructMatrix *matrix, const HYPRE_Int *index, HYPRE_Int count,
                             HYPRE_Int *entries, HYPRE_Complex *values, HYPRE_Int action);

typedef struct {
    HYPRE_Int first, end;
} hypre_EPBoxRange;

/* The boxes to try. It starts below 0 if the call is left to stock. */
static inline hypre_EPBoxRange hypre_EPBoxesOfCell(hypre_StructGrid *grid, const HYPRE_Int *index,
                                                   HYPRE_MemoryLocation location) {
    hypre_EPBoxRange boxes = {0, hypre_StructGridNumBoxes(grid)};
    if (boxes.end > 4) {
        boxes.first = hypre_EPFindCell(grid, index);
        boxes.end = boxes.first + 1;
    }
#ifdef HYPRE_USING_GPU
    boxes.first = location == HYPRE_MEMORY_HOST ? boxes.first : -1;
#else
    (void)location;
#endif
    return boxes;
}

/* The cell's place among those of `stored`, or -1 if it is not in `box`. */
static inline HYPRE_Int hypre_EPPlaceOfCell(const hypre_Box *box, const hypre_Box *stored,
                                            const HYPRE_Int *index) {
    HYPRE_Int place = 0;
    for (HYPRE_Int d = HYPRE_MAXDIM - 1; d >= 0; --d) {
        if (d < box->ndim) {
            if (index[d] < box->imin[d] || index[d] > box->imax[d]) {
                return -1;
            }
            place = place * (stored->imax[d] - stored->imin[d] + 1) + (index[d] - stored->imin[d]);
        }
    }
    return place;
}

static inline void hypre_EPMoveValue(HYPRE_Complex *stored, HYPRE_Complex *given,
                                     HYPRE_Int action) {
    if (action < 0) {
        *given = *stored;
    } else {
        *stored = action > 0 ? *stored + *given : *given;
    }
}

static inline void hypre_EPMoveVectorCell(hypre_StructVector *vector, const HYPRE_Int *index,
                                          HYPRE_Complex *value, HYPRE_Int action) {
    hypre_StructGrid *grid = hypre_StructVectorGrid(vector);
    const hypre_EPBoxRange boxes =
        hypre_EPBoxesOfCell(grid, index, hypre_StructVectorMemoryLocation(vector));
    if (boxes.first < 0 || !hypre_StructVectorDataSpace(vector)) {
        hypre_EPStockVectorCell(vector, index, value, action);
        return;
    }
    for (HYPRE_Int box = boxes.first; box < boxes.end; ++box) {
        const HYPRE_Int place = hypre_EPPlaceOfCell(hypre_StructGridBox(grid, box),
                                                    hypre_StructVectorBox(vector, box), index);
        if (place >= 0) {
            hypre_EPMoveValue(hypre_StructVectorBoxData(vector, box) + place, value, action);
        }
    }
}

static inline void hypre_EPMoveMatrixCell(hypre_StructMatrix *matrix, const HYPRE_Int *index,
                                          HYPRE_Int count, HYPRE_Int *entries,
                                          HYPRE_Complex *values, HYPRE_Int action) {
    hypre_StructGrid *grid = hypre_StructMatrixGrid(matrix);
    const hypre_EPBoxRange boxes =
        hypre_EPBoxesOfCell(grid, index, hypre_StructMatrixMemoryLocation(matrix));
    const HYPRE_Int *mirrors = hypre_StructMatrixSymmElements(matrix);
    if (boxes.first < 0 || !hypre_StructMatrixHasData(matrix) ||
        hypre_StructMatrixConstantCoefficient(matrix)) {
        hypre_EPStockMatrixCell(matrix, index, count, entries, values, action);
        return;
    }
    for (HYPRE_Int box = boxes.first; box < boxes.end; ++box) {
        const HYPRE_Int place = hypre_EPPlaceOfCell(hypre_StructGridBox(grid, box),
                                                    hypre_StructMatrixBox(matrix, box), index);
        const HYPRE_Int *starts = hypre_StructMatrixDataIndices(matrix)[box];
        HYPRE_Complex *data = hypre_StructMatrixData(matrix);
        for (HYPRE_Int i = 0; place >= 0 && i < count; ++i) {
            if (mirrors[entries[i]] < 0) {
                hypre_EPMoveValue(data + place + starts[entries[i]], values + i, action);
            }
        }
    }
    if (action >= 0) {
        hypre_StructMatrixMarkWritten(matrix);
    }
}

#ifdef __cplusplus
}
#endif

#endif

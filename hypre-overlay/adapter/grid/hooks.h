/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What hypre's grids, matrices and vectors call. */
#ifndef HYPRE_EP_BOXES_HOOKS_H
#define HYPRE_EP_BOXES_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stock's Assemble, and then that of a grid of merged boxes, if any rank has such. */
HYPRE_Int hypre_EPGridAssemble(hypre_StructGrid *grid);
void hypre_EPGridDestroy(hypre_StructGrid *grid);

/*
 * Collective. Lets a coarse grid know enough of other ranks' boxes, so that hypre_StructCoarsen
 * halves it along `axis` without a search.
 */
void hypre_EPGridPrepareCoarsening(hypre_StructGrid *grid, HYPRE_Int axis);

/* Stock's Initialize. Small boxes become windows into the values of a matrix on merged ones. */
HYPRE_Int hypre_EPMatrixInitialize(hypre_StructMatrix *matrix);
void hypre_EPMatrixDestroy(hypre_StructMatrix *matrix);

/* That matrix, for code that expects each box's values after the last box's; or else this one. */
hypre_StructMatrix *hypre_EPWholeMatrix(hypre_StructMatrix *matrix, HYPRE_Int will_change);

/* The boxes with the ghosts that a caller may read, or write. */
hypre_BoxArray *hypre_EPMatrixReach(hypre_StructMatrix *matrix, HYPRE_Int writes);

/* Each does the whole call if the boxes are windows, or returns 0. */
HYPRE_Int hypre_EPPrintWindows(FILE *file, hypre_StructMatrix *matrix, HYPRE_Int all);
HYPRE_Int hypre_EPReadWindows(FILE *file, hypre_StructMatrix *matrix);

/*
 * Returns the ascending numbers of the boxes that meet `region`, for the caller to free, and sets
 * their count. Where trying every box is quicker, it returns NULL and leaves the count alone.
 */
HYPRE_Int *hypre_EPFindBoxes(hypre_StructGrid *grid, hypre_Box *region, HYPRE_Int *count);

/* Hints for data that has not been written yet. */
void hypre_EPMatrixHugePages(hypre_StructMatrix *matrix);
void hypre_EPVectorHugePages(hypre_StructVector *vector);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What hypre's own files call to merge a grid's boxes, and to see its data unmerged. */
#ifndef HYPRE_EP_BOXES_HOOKS_H
#define HYPRE_EP_BOXES_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Merges this rank's boxes before Assemble, if that is safe. It does not communicate. */
void hypre_EPMergeBoxes(hypre_StructGrid *grid);

/*
 * For operations whose result depends on the order of the boxes. Split copies an object on a
 * merged grid to a local one on the caller's boxes. Join copies that back, and destroys it.
 */
hypre_StructVector *hypre_EPVectorSplit(hypre_StructVector *vector);
HYPRE_Int hypre_EPVectorJoin(hypre_StructVector *split, hypre_StructVector *vector);
hypre_StructMatrix *hypre_EPMatrixSplit(hypre_StructMatrix *matrix);
HYPRE_Int hypre_EPMatrixJoin(hypre_StructMatrix *split, hypre_StructMatrix *matrix);

/* Hints for data that has not been written yet. */
void hypre_EPMatrixHugePages(hypre_StructMatrix *matrix);
void hypre_EPVectorHugePages(hypre_StructVector *vector);

#ifdef __cplusplus
}
#endif

#endif

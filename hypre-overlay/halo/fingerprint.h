/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* Tells a solver that keeps factors of a matrix whether the values have changed. */
#ifndef HYPRE_EP_HALO_FINGERPRINT_H
#define HYPRE_EP_HALO_FINGERPRINT_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    HYPRE_Int taken;
    const hypre_StructMatrix *matrix;
    hypre_uint version;
    hypre_ulonglongint digest;
} hypre_EPFingerprint;

/*
 * Collective. Returns 1 if any rank's values differ from the fingerprint's, and takes it anew. One
 * that was not taken counts as the same. The solver must keep a reference to the matrix.
 */
HYPRE_Int hypre_EPMatrixChanged(hypre_StructMatrix *matrix, hypre_EPFingerprint *fingerprint);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * What hypre_PCGSolve calls. Its own loop still makes every decision and does the logging; each
 * call here does several of its vector operations in one pass, or returns 0 and leaves them to it.
 */
#ifndef HYPRE_EP_KRYLOV_HOOKS_H
#define HYPRE_EP_KRYLOV_HOOKS_H

#include "ep/fused/krylov/pcg_norms.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Lives for one Solve. */
typedef struct {
    void *pcg_data; /* NULL if this Solve is not fused */
    void *matrix;
    void *cycle; /* the preconditioner's solver, if that is one of the overlay's cycles */
    HYPRE_Int iterations;
    hypre_EPPCGNorms norms;

    /* For iterations that a device runs whole. */
    void *device_pcg; /* NULL if it cannot */
    void *x;
    HYPRE_Real r_dot_z; /* the latest */
    HYPRE_Real limit;   /* of <r, r> */
    HYPRE_Int device_has_begun;
    HYPRE_Int direction_is_due;
} hypre_EPPCG;

/* Collective. */
void hypre_EPPCGBegin(hypre_EPPCG *fused, void *pcg_data, void *A);

/* r = b - A x */
HYPRE_Int hypre_EPPCGResidual(hypre_EPPCG *fused, void *b, void *x);

/* s = A p, and <s, p> */
HYPRE_Int hypre_EPPCGProduct(hypre_EPPCG *fused, HYPRE_Real *s_dot_p);

/* x += alpha p, and r -= alpha s */
HYPRE_Int hypre_EPPCGUpdate(hypre_EPPCG *fused, HYPRE_Real alpha, void *x);

/*
 * z = C r, then <r, z> and <r, r> in one reduction. It may leave z and <r, z> alone if the loop is
 * about to end: <r, r> / b_dot_b < eps.
 */
HYPRE_Int hypre_EPPCGPrecondition(hypre_EPPCG *fused, void *z, HYPRE_Real b_dot_b, HYPRE_Real eps,
                                  HYPRE_Real *r_dot_z);

/* p = s + beta p */
HYPRE_Int hypre_EPPCGDirection(hypre_EPPCG *fused, HYPRE_Real beta);

/* <r, r> for r = b - A x */
HYPRE_Int hypre_EPPCGTrueResidual(hypre_EPPCG *fused, void *b, void *x, HYPRE_Real *r_dot_r);

#ifdef __cplusplus
}
#endif

#endif

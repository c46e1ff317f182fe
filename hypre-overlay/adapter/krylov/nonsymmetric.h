/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * What the Solve of GMRES, FlexGMRES, LGMRES and BiCGSTAB calls. Their own loops still make every
 * decision and do the logging. All calls are collective, and only Begin and End are for a Solve
 * that is not fused.
 */
#ifndef HYPRE_EP_KRYLOV_NONSYMMETRIC_H
#define HYPRE_EP_KRYLOV_NONSYMMETRIC_H

#include "HYPRE_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Lives for one Solve. M is the preconditioner. */
typedef struct {
    void *matrix; /* NULL if this Solve is not fused */
    void *matvec_data;
    HYPRE_Int (*precond)(void *, void *, void *, void *);
    void *precond_data;
    void *cycle;          /* M's solver, if that is one of the overlay's cycles */
    HYPRE_Int is_rounded; /* M has the rounding of single precision */
    void *preconditioned; /* M times each vector of GMRES's basis, if M is rounded */
} hypre_EPKrylov;

void hypre_EPGMRESBegin(hypre_EPKrylov *fused, void *gmres_data, void *A);
void hypre_EPFlexGMRESBegin(hypre_EPKrylov *fused, void *flexgmres_data, void *A);
void hypre_EPLGMRESBegin(hypre_EPKrylov *fused, void *lgmres_data, void *A);
void hypre_EPBiCGSTABBegin(hypre_EPKrylov *fused, void *bicgstab_data, void *A);

/* r = b - A x. Returns |r|. */
HYPRE_Real hypre_EPKrylovResidual(hypre_EPKrylov *fused, void *b, void *x, void *r);

/* z = M p[i - 1] and p[i] = A z, made orthonormal to the p before it. Fills column i - 1 of hh. */
void hypre_EPKrylovExpand(hypre_EPKrylov *fused, void **p, HYPRE_Int i, void *z, HYPRE_Real **hh);

/* out = y[0] p[0] + ... + y[count - 1] p[count - 1] */
void hypre_EPKrylovCombine(void **p, HYPRE_Int count, const HYPRE_Real *y, void *out);

/* Expand, with a z of its own choice. */
void hypre_EPGMRESExpand(hypre_EPKrylov *fused, void *gmres_data, HYPRE_Int i, HYPRE_Real **hh);

/* x += M (y[0] p[0] + ... + y[i - 1] p[i - 1]) */
void hypre_EPGMRESUpdate(hypre_EPKrylov *fused, void *gmres_data, HYPRE_Int i, const HYPRE_Real *y,
                         void *x);

void hypre_EPGMRESEnd(hypre_EPKrylov *fused);

/* v = M p and q = A v. Returns <r0, q>. */
HYPRE_Real hypre_EPBiCGSTABExpand(hypre_EPKrylov *fused, void *bicgstab_data, HYPRE_Real r_norm);

/* x += alpha v and r -= alpha q, then v = M r and s = A v, and their inner products. */
void hypre_EPBiCGSTABHalfStep(hypre_EPKrylov *fused, void *bicgstab_data, HYPRE_Real alpha,
                              HYPRE_Real r_norm, void *x, HYPRE_Real *r_dot_s, HYPRE_Real *s_dot_s);

/* x += gamma v and r -= gamma s. Returns |r|. */
HYPRE_Real hypre_EPBiCGSTABStep(hypre_EPKrylov *fused, void *bicgstab_data, HYPRE_Real gamma,
                                void *x, HYPRE_Real *r0_dot_r);

/* p = r + factor (p - gamma q) */
void hypre_EPBiCGSTABDirection(void *bicgstab_data, HYPRE_Real factor, HYPRE_Real gamma);

#ifdef __cplusplus
}
#endif

#endif

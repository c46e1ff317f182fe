// SPDX-License-Identifier: Apache-2.0 OR MIT
// The steps of a PCG iteration, in three passes and two reductions. All are collective.
#pragma once

#include "ep/fused/kernels/reduction.hpp"
#include "ep/fused/kernels/vector_passes.hpp"
#include "ep/fused/krylov/convergence.hpp"
#include "ep/fused/krylov/pcg_norms.h"
#include "ep/fused/krylov/preconditioner.hpp"

namespace hypre_ep {

class PcgSteps {
public:
    PcgSteps(const Matrix &a, VectorExchange &ghosts, Preconditioner &preconditioner,
             hypre_EPPCGNorms &norms)
        : a_(a), ghosts_(ghosts), preconditioner_(preconditioner), norms_(norms) {}

    // r = b - A x
    void residual(const Vector &b, const Vector &x, const Vector &r) {
        const Phase phase("PCG residual");
        ghosts_.run(x);
        note_residual(passes_.residual_and_square(a_, x, b, r));
        if (preconditioner_.needs_norm()) {
            reduce_residual();
        }
    }

    // The same, at the end of a solve. Returns <r, r>.
    Real true_residual(const Vector &b, const Vector &x, const Vector &r) {
        return global_residual(a_, ghosts_, b, x, r);
    }

    // s = A p. Returns <s, p>.
    Real product(const Vector &p, const Vector &s) {
        const Phase phase("PCG product");
        return sum_over_ranks(passes_.product_and_dot(a_, p, s, ghosts_), a_.grid.comm);
    }

    // x += alpha p, and r -= alpha s
    void update(Real alpha, const Vector &p, const Vector &s, const Vector &x, const Vector &r) {
        const Phase phase("PCG update");
        note_residual(passes_.step_and_square(alpha, p, s, x, r));
    }

    // z = M r, then <r, z> and <r, r> in one reduction. If `eps` is given and <r, r> / b_dot_b is
    // below it, the loop is about to end, and z and `r_dot_z` may be left alone.
    void precondition(const Vector &r, const Vector &z, HYPRE_Real b_dot_b,
                      std::optional<HYPRE_Real> eps, HYPRE_Real &r_dot_z) {
        const Phase phase("PCG preconditioner");
        if (eps && preconditioner_.may_be_skipped() &&
            may_converge(norms_.earlier_r_dot_r, norms_.r_dot_r, *eps * b_dot_b)) {
            reduce_residual();
            if (norms_.r_dot_r / b_dot_b < *eps) {
                return;
            }
        }
        const std::optional<Real> share =
            preconditioner_.apply(r, z, static_cast<Real>(norms_.r_dot_r));
        const HYPRE_Real shares[] = {
            static_cast<HYPRE_Real>(share ? *share : passes_.inner_product(r, z)), norms_.r_share};
        HYPRE_Real totals[2];
        sum_over_ranks(shares, totals, 2, a_.grid.comm);
        r_dot_z = totals[0];
        if (norms_.r_share_is_pending != 0) {
            take_r_dot_r(totals[1]);
        }
    }

    // p = z + beta p
    void update_direction(const Vector &z, Real beta, const Vector &p) {
        const Phase phase("PCG direction");
        passes_.update_direction(z, beta, p);
    }

private:
    // <r, r> waits for the next reduction.
    void note_residual(Real share) {
        norms_.r_share = share;
        norms_.r_share_is_pending = 1;
    }

    void take_r_dot_r(HYPRE_Real total) {
        norms_.earlier_r_dot_r = norms_.r_dot_r > 0 ? norms_.r_dot_r : total;
        norms_.r_dot_r = total;
        norms_.r_share_is_pending = 0;
    }

    void reduce_residual() {
        take_r_dot_r(sum_over_ranks(static_cast<Real>(norms_.r_share), a_.grid.comm));
    }

    const VectorPasses &passes_ = vector_passes();
    const Matrix &a_;
    VectorExchange &ghosts_;
    Preconditioner &preconditioner_;
    hypre_EPPCGNorms &norms_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The steps of GMRES and BiCGSTAB on the host, with the preconditioner M on the right. All are
// collective. A squared norm that is passed in need only be near.
#pragma once

#include "ep/fused/kernels/combinations.hpp"
#include "ep/fused/kernels/product.hpp"
#include "ep/fused/kernels/reduction.hpp"
#include "ep/fused/kernels/vector_passes.hpp"
#include "ep/fused/krylov/preconditioner.hpp"

#include <cmath>

namespace hypre_ep {

class NonsymmetricSteps {
public:
    NonsymmetricSteps(const Matrix &a, VectorExchange &ghosts, Preconditioner &preconditioner)
        : a_(a), ghosts_(ghosts), preconditioner_(preconditioner) {}

    // r = b - A x. Returns |r|.
    Real residual(const Vector &b, const Vector &x, const Vector &r) {
        return std::sqrt(global_residual(a_, ghosts_, b, x, r));
    }

    // z = M v
    void precondition(const Vector &v, Real v_squared, const Vector &z) {
        const Phase phase("Krylov preconditioner");
        preconditioner_.apply(v, z, v_squared);
    }

    // w = A z. Returns <w, other> and <w, w>.
    SumPair product(const Vector &z, const Vector &w, const Vector &other) {
        const Phase phase("Krylov product");
        return total(product_and_dots(a_, z, w, other, ghosts_));
    }

    // Arnoldi's step, by modified Gram-Schmidt: basis[count] becomes A z, made orthonormal to the
    // vectors before it. `column` gets its count + 1 coordinates.
    void expand(const Vector &z, const Vector *basis, Int count, Real *column) {
        const Vector &w = basis[count];
        column[0] = product(z, w, basis[0]).first;
        const Phase phase("Krylov update");
        for (Int j = 0; j < count; ++j) {
            column[j + 1] = total(add_and_dot(-column[j], basis[j], w, basis[j + 1]));
        }
        column[count] = std::sqrt(column[count]);
        if (column[count] != 0) {
            const Term unit{1 / column[count], w};
            combine({&unit, &unit + 1}, w);
        }
    }

    // x += alpha p and r -= alpha s. Returns <r, r> and <r, other>.
    SumPair step(Real alpha, const Vector &p, const Vector &s, const Vector &x, const Vector &r,
                 const Vector &other) {
        const Phase phase("Krylov update");
        return total(step_and_dots(alpha, p, s, x, r, other));
    }

private:
    Real total(Real share) const { return sum_over_ranks(share, a_.grid.comm); }

    SumPair total(const SumPair &share) const {
        const HYPRE_Real shares[] = {static_cast<HYPRE_Real>(share.first),
                                     static_cast<HYPRE_Real>(share.second)};
        HYPRE_Real totals[2];
        sum_over_ranks(shares, totals, 2, a_.grid.comm);
        return {static_cast<Real>(totals[0]), static_cast<Real>(totals[1])};
    }

    const Matrix &a_;
    VectorExchange &ghosts_;
    Preconditioner &preconditioner_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Moves the caller's vectors into the cycle's b and out of its x. Sums are this rank's share.
#pragma once

#include "ep/multigrid/compact/finest/conductances.hpp"

#include <cmath>
#include <limits>

namespace hypre_ep::compact {

HYPRE_EP_SHARED inline Real load_factor(Real r_squared) {
    constexpr int norm_exponent = 10;
    return r_squared > 0 && std::isfinite(r_squared)
               ? std::ldexp(Real(1), norm_exponent - std::ilogb(r_squared) / 2)
               : 1;
}

// Turns values below 2^-70 into zeros. They would otherwise become subnormal floats, which are
// slow.
constexpr Real without_tiny(Real value) {
    constexpr Real flush = Real(0x1p-70) / std::numeric_limits<Real>::epsilon();
    return (value + flush) - flush;
}

constexpr Real unscaled_dot(double b_dot_x, Real factor, Real scale) {
    return static_cast<Real>(b_dot_x / factor * (double{scale} / factor));
}

class FinestVectors {
public:
    FinestVectors(const Level &level, const CallerBoxes &boxes, const RowFactors &factors)
        : level_(level), boxes_(boxes), factors_(factors) {}

    // b = factor D r. The factor is a power of two that suits `r_squared`.
    void load(const Vector &r, Real r_squared);
    // x += alpha p and r -= alpha s, and then the same. Returns <r, r>.
    Real step_and_load(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                       const Vector &r, Real earlier_r_squared);
    // <D r, z>, from the cycle's <b, x>
    Real inner_product(double b_dot_x) const;
    // p = z + beta p, where z = scale x / factor. With beta = 0, p is not read.
    void store(const Vector &r, Real beta, const Vector &p) const;
    // <D x, y>
    Real weighted_dot(const Vector &x, const Vector &y) const;

private:
    struct Sums;

    template <class Row>
    auto sum_over_own_rows(const Row &row) const;
    Real load_row(size_t box, HYPRE_Int j, HYPRE_Int k, const Real *r) const;

    const Level &level_;
    const CallerBoxes &boxes_;
    const RowFactors &factors_;
    Real factor_ = 1;
    Real isolated_dot_ = 0;
};

} // namespace hypre_ep::compact

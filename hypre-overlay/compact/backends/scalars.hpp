// SPDX-License-Identifier: Apache-2.0 OR MIT
// The numbers of conjugate gradients. A device keeps a copy, so that an iteration needs no host.
#pragma once

#include "ep/grid/region.hpp"

#include <cmath>
#include <limits>

namespace hypre_ep::compact {

// The power of two that brings a vector's norm to the middle of single precision's range.
HYPRE_EP_SHARED inline double factor_for(double squared_norm) {
    constexpr int norm_exponent = 10;
    return squared_norm > 0 && std::isfinite(squared_norm)
               ? std::ldexp(1.0, norm_exponent - std::ilogb(squared_norm) / 2)
               : 1;
}

// As a float, a value below 2^-70 becomes zero, since subnormal ones are slow.
template <class T>
constexpr T without_tiny(Real value) {
    constexpr Real flush = Real(0x1p-70) / std::numeric_limits<Real>::epsilon();
    return static_cast<T>(std::is_same_v<T, float> ? (value + flush) - flush : value);
}

// A residual with a larger value than this is loaded again, with a better factor.
constexpr Real most_loaded = 0x1p60;

template <class T>
constexpr T in_range(Real value, Real weight) {
    return value > -most_loaded && value < most_loaded ? without_tiny<T>(weight * value) : 0;
}

// The level's matrix is S = scale D A, and its residual is factor D r.
struct Scalars {
    // The next direction is z + beta p.
    HYPRE_EP_SHARED void find_beta() {
        beta = earlier_r_dot_z > 0 ? narrowed(r_dot_z / earlier_r_dot_z) : 0;
        p_dot_q = 0;
    }

    // x += step p, and r = growth (r - alpha q). After a breakdown neither changes.
    HYPRE_EP_SHARED void find_alpha() {
        alpha = p_dot_q > 0 ? narrowed(r_dot_z / p_dot_q) : 0;
        step = alpha * scale / factor;
        growth = static_cast<float>(std::clamp(factor_for(r_dot_r), 0x1p-30, 0x1p30));
        factor *= growth;
        earlier_r_dot_z = r_dot_z * growth;
        r_dot_r = r_dot_z = 0;
    }

    double scale = 1;
    double factor = 1;
    // A back end adds its rank's share to each of these three.
    double r_dot_r = 0;
    double r_dot_z = 0;
    double p_dot_q = 0;
    double earlier_r_dot_z = 0; // 0 begins afresh
    double step = 0;
    float alpha = 0;
    float beta = 0;
    float growth = 1;

private:
    HYPRE_EP_SHARED static float narrowed(double ratio) {
        return ratio > 0 && ratio < 0x1p40 ? static_cast<float>(ratio) : 0;
    }
};

} // namespace hypre_ep::compact

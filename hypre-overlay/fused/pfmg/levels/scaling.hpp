// SPDX-License-Identifier: Apache-2.0 OR MIT
// When a hierarchy may be held in single precision, and how it must be scaled.
#pragma once

#include "ep/fused/pfmg/levels/hierarchy.hpp"

namespace hypre_ep {

// After scaling, the diagonal must lie within this factor of 1. That leaves float's range room for
// the solution, which is larger than b by the condition number.
constexpr Real widest_range = 1e15F;

// Of some values' magnitudes.
struct Range {
    Real least = std::numeric_limits<Real>::max();
    Real most = 0;
};

inline Real power_of_two_near(Real value) {
    return std::ldexp(Real(1), std::ilogb(value));
}

struct Scaling {
    const char *obstacle = nullptr;
    Real factor = 1;
    bool bottom_is_noise = false; // so it must not be smoothed
};

// Collective. `diagonal_range` gives this rank's.
Scaling choose_scaling(const Hierarchy &hierarchy, Range (*diagonal_range)(const LevelGeometry &));

// Returns why a solver that is used so must be in double precision, or null.
const char *obstacle_to_single_precision(const Iteration &use);

// Watches a solver's cycles in single precision.
class StallMonitor {
public:
    // Whether the last cycle's rate, kept up, would leave the tolerance unmet at the limit.
    bool would_miss(const Iteration &wanted, Int done, HYPRE_Real r_squared);

private:
    HYPRE_Real earlier_ = 0;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/levels/scaling.hpp"

namespace hypre_ep {

Scaling choose_scaling(const Hierarchy &hierarchy, Range (*diagonal_range)(const LevelGeometry &)) {
    // A bottom level this much weaker than the one above it is rounding error. Dividing by it would
    // add a constant so large that float loses the rest of the solution.
    constexpr Real singular_bottom = 1e-6F;
    if (hierarchy.original.levels[0].matrix.is_constant) {
        return {"constant coefficients take no memory to begin with"};
    }
    const auto range_of = [&](size_t level) { return diagonal_range(*hierarchy.levels[level]); };
    const size_t bottom = hierarchy.levels.size() - 1;
    const Range finest = range_of(0);
    const bool too_large =
        std::any_of(hierarchy.levels.begin(), hierarchy.levels.end(), [](auto *level) {
            return level->matrix.size() > std::numeric_limits<Int>::max() / 2;
        });
    HYPRE_Real here[] = {finest.most, -finest.least, range_of(bottom).most,
                         range_of(bottom - 1).most, too_large ? 1.0F : 0.0F};
    HYPRE_Real anywhere[5];
    hypre_MPI_Allreduce(here, anywhere, 5, HYPRE_MPI_REAL, hypre_MPI_MAX, hierarchy.comm);
    const auto most = static_cast<Real>(anywhere[0]);
    if (anywhere[4] != 0) {
        return {"a rank has more than 2^30 coefficients on one level"};
    }
    if (!std::isnormal(most) || !std::isnormal(1 / most) || -anywhere[1] < most / widest_range) {
        return {"the diagonal spans too many orders of magnitude"};
    }
    return {nullptr, 1 / power_of_two_near(most), anywhere[2] < singular_bottom * anywhere[3]};
}

const char *obstacle_to_single_precision(const Iteration &use) {
    return use.is_preconditioner() || use.tolerance > 0
               ? nullptr
               : "with no tolerance, cycles that stall would go unnoticed";
}

bool StallMonitor::would_miss(const Iteration &wanted, Int done, HYPRE_Real r_squared) {
    constexpr Int settling_cycles = 3; // in which the residual may rise
    const HYPRE_Real earlier = std::exchange(earlier_, r_squared);
    if (done < settling_cycles || r_squared == 0) {
        return false;
    }
    if (!(r_squared < earlier)) {
        return true;
    }
    const HYPRE_Real gain = std::log(earlier) - std::log(r_squared);
    return gain * static_cast<HYPRE_Real>(wanted.max_cycles - 1 - done) <
           std::log(r_squared) - std::log(wanted.b_squared) - 2 * std::log(wanted.tolerance);
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Watches PCG, to tell when its cycle should make way for the caller's own.
#pragma once

#include "ep/grid/region.hpp"

#include <cmath>
#include <limits>

namespace hypre_ep {

// The most that an iteration may leave of the error. PFMG gains as much in the same time.
constexpr double slowest_rate = 0.65;

// A smaller tolerance cannot be met, so it asks for a fixed number of iterations.
constexpr double least_tolerance = 1e-20;

// Collective in effect: all ranks give it the same figures.
class RateMonitor {
public:
    enum Verdict {
        good,
        slow,
        late,   // it would miss the iteration limit
        failed, // at the level of rounding, or with NaN
    };

    // `gamma` is <r, M r>. The squared relative residual must go from `now` to `goal`, which may be
    // 0, in the iterations that are `left`.
    Verdict judge(double gamma, double now, double goal, HYPRE_Int left) {
        constexpr double usual_rate = 0.1;
        constexpr double rounding = 1e3 * std::numeric_limits<Real>::epsilon();
        if (!std::isfinite(gamma) || !std::isfinite(now)) {
            return failed;
        }
        if (now < goal || now == 0 || left <= 0) {
            return good;
        }
        const Verdict bad = now < rounding * rounding ? failed : slow;
        if (gamma == 0 || (count_ > 0 && (gamma < 0) != (gammas_[0] < 0))) {
            return bad;
        }
        const long long steps = std::min<long long>(count_, span);
        const double earlier = gammas_[(count_ - steps) % span];
        gammas_[count_++ % span] = gamma;
        const double rate =
            steps < 2 ? usual_rate : std::pow(gamma / earlier, 0.5 / static_cast<double>(steps));
        if (count_ > span + 1 && rate > slowest_rate) {
            return bad;
        }
        const bool misses = goal >= least_tolerance * least_tolerance &&
                            (count_ == 1 || steps >= 2) &&
                            2.0 * left * std::log(rate) > std::log(goal) - std::log(now);
        // With few iterations left, the other cycle has no better chance.
        return misses && (count_ == 1 || left > span) ? late : good;
    }

private:
    static constexpr int span = 4;

    double gammas_[span]{};
    long long count_ = 0;
};

} // namespace hypre_ep

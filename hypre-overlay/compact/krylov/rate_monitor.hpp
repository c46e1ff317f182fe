// SPDX-License-Identifier: Apache-2.0 OR MIT
// Watches conjugate gradients, to tell when they should make way for the caller's own solver.
#pragma once

#include "ep/compact/solver.hpp"

#include <cmath>
#include <limits>
#include <optional>

namespace hypre_ep::compact {

// The most that an iteration may leave of the error. PFMG gains as much in the same time.
constexpr double slowest_rate = 0.65;

// A smaller tolerance cannot be met, so it asks for a fixed number of iterations.
constexpr double least_tolerance = 1e-20;

// Collective in effect: all ranks give it the same figures.
class RateMonitor {
public:
    // `gamma` is <r, M r>. The squared relative residual must go from `now` to `goal`, which may be
    // 0, in the iterations that are `left`. Returns nothing while all is well.
    std::optional<Outcome::End> judge(double gamma, double now, double goal, Int left) {
        constexpr double usual_rate = 0.1;
        constexpr double rounding = 1e3 * std::numeric_limits<Real>::epsilon();
        if (!std::isfinite(gamma) || !std::isfinite(now)) {
            return Outcome::failed;
        }
        if (now < goal || now == 0 || left <= 0) {
            return std::nullopt;
        }
        const Outcome::End bad = now < rounding * rounding ? Outcome::stalled : Outcome::slow;
        if (!(gamma > 0)) {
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
        return misses && (count_ == 1 || left > span) ? std::optional(Outcome::late) : std::nullopt;
    }

private:
    static constexpr int span = 4;

    double gammas_[span]{};
    long long count_ = 0;
};

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Watches conjugate gradients, to tell when they should make way for the caller's own solver.
#pragma once

#include "ep/compact/solver.hpp"

#include <cmath>
#include <limits>
#include <optional>

namespace hypre_ep::compact {

// A smaller tolerance cannot be met, so it asks for a fixed number of iterations.
constexpr double least_tolerance = 1e-20;

// Collective in effect: all ranks give it the same figures.
class RateMonitor {
public:
    // `gamma` is <r, M r>, and `now` the squared relative residual. Returns nothing while all is
    // well.
    std::optional<Outcome::End> judge(double gamma, double now) {
        // The most that an iteration may leave of the error. Where the cycle is that slow, hypre's
        // gain as much in the same time.
        constexpr double slowest_rate = 0.85;
        constexpr double rounding = 1e3 * std::numeric_limits<Real>::epsilon();
        if (!std::isfinite(gamma) || !std::isfinite(now)) {
            return Outcome::failed;
        }
        const double earlier = std::exchange(gammas_[count_++ % span], gamma);
        if (gamma > 0 && (count_ <= span || gamma <= earlier * std::pow(slowest_rate, 2 * span))) {
            return std::nullopt;
        }
        return now < rounding * rounding ? Outcome::stalled : Outcome::slow;
    }

private:
    // Long enough for the pauses that a few bubbles cause.
    static constexpr int span = 10;

    double gammas_[span]{};
    long long count_ = 0;
};

} // namespace hypre_ep::compact

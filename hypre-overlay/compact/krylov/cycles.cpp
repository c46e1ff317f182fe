// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/krylov/cycles.hpp"

namespace hypre_ep::compact {

Outcome repeat_cycle(Steps &steps, const Goal &goal, double r_squared) {
    const Vector &x = steps.system.x;
    const bool tests = goal.tolerance > 0;
    Outcome outcome{Outcome::at_limit, 0, 1};
    const auto log = [&] {
        outcome.relative_norm = std::sqrt(r_squared / steps.b_squared);
        steps.system.log(outcome.iterations, std::sqrt(r_squared), std::sqrt(steps.b_squared));
    };
    if (tests) {
        log();
    }
    while (true) {
        steps.precondition();
        steps.store_z(outcome.iterations > 0 || !goal.zero_guess, x);
        const bool is_last = ++outcome.iterations == goal.limit;
        if (is_last && !goal.measures_last) {
            return outcome;
        }
        const bool has_settled =
            !tests || !goal.tests_change || steps.is_small_change(false, goal.tolerance);
        r_squared = steps.load(&x, r_squared);
        if (tests) {
            log();
        }
        if (!std::isfinite(r_squared) && !is_last) {
            outcome.end = Outcome::failed;
        } else if (tests && has_settled && outcome.relative_norm < goal.tolerance) {
            outcome.end = Outcome::converged;
        }
        if (is_last || outcome.end != Outcome::at_limit) {
            return outcome;
        }
    }
}

bool passes_trial(Steps &steps, double contrast) {
    // Nobody will watch the later cycles, so these must do better than `slowest_rate`. Errors
    // behind weak couplings show in the residual only once the others are gone.
    constexpr double worst_rate = 0.5;
    constexpr double rounding = 1e4 * std::numeric_limits<Real>::epsilon();
    const double enough = std::max(1e-3 / std::max(contrast, 1.0), rounding);
    const Vector &guess = steps.system.spare();
    double r_squared = steps.load(nullptr, steps.b_squared);
    for (int done = 0; r_squared > enough * enough * steps.b_squared; ++done) {
        steps.precondition();
        steps.store_z(done > 0, guess);
        const double earlier = std::exchange(r_squared, steps.load(&guess, r_squared));
        if (!std::isfinite(r_squared) ||
            (done >= 2 && r_squared > worst_rate * worst_rate * earlier)) {
            return false;
        }
    }
    return true;
}

} // namespace hypre_ep::compact

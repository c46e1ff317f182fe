// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/krylov/cycles.hpp"

namespace hypre_ep::compact {

Outcome repeat_cycle(Steps &steps, const Goal &goal, double r_squared, bool &is_precise) {
    const Vector &x = steps.system.x;
    const bool tests = goal.tolerance > 0;
    const double first = std::max(r_squared, steps.b_squared);
    Outcome outcome{Outcome::at_limit, 0, 1};
    const auto log = [&] {
        outcome.relative_norm = std::sqrt(r_squared / steps.b_squared);
        if (goal.log != nullptr) {
            goal.log->add(outcome.iterations, std::sqrt(r_squared), std::sqrt(steps.b_squared));
        }
    };
    if (tests) {
        log();
    }
    const std::optional<double> left = steps.solve_fixed_cells(!goal.zero_guess, r_squared);
    r_squared = left.value_or(r_squared);
    while (true) {
        steps.precondition();
        if (!is_precise && r_squared > 0) {
            is_precise = steps.is_z_precise();
            if (!is_precise) {
                return {Outcome::imprecise};
            }
        }
        steps.store_z(outcome.iterations > 0 || !goal.zero_guess || left, x);
        const bool is_last = ++outcome.iterations == goal.limit;
        if (is_last && !goal.measures_last) {
            return outcome;
        }
        const bool has_settled =
            !tests || !goal.tests_change || steps.is_small_change(false, goal.tolerance);
        const double earlier = std::exchange(r_squared, steps.load(&x, r_squared));
        if (tests) {
            log();
        }
        if (!std::isfinite(r_squared) && !is_last) {
            outcome.end = Outcome::failed;
        } else if (outcome.iterations > 3 && r_squared > std::max(earlier, 100 * first) &&
                   !is_last) {
            outcome.end = Outcome::slow;
        } else if (tests && has_settled && outcome.relative_norm < goal.tolerance) {
            outcome.end = Outcome::converged;
        }
        if (is_last || outcome.end != Outcome::at_limit) {
            return outcome;
        }
    }
}

} // namespace hypre_ep::compact

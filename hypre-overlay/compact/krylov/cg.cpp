// SPDX-License-Identifier: Apache-2.0 OR MIT
// Preconditioned conjugate gradients. The residual is updated in single precision, and replaced by
// the true one before rounding has carried it far. Only a true residual ends a solve.
#include "ep/compact/krylov/cg.hpp"

#include "ep/compact/krylov/rate_monitor.hpp"

#include <optional>

namespace hypre_ep::compact {
namespace {

constexpr double squared(double value) {
    return value * value;
}

class ConjugateGradients {
public:
    ConjugateGradients(Steps &steps, const Goal &goal)
        : steps_(steps), goal_(goal), x_(steps.system.x) {}

    Outcome solve() {
        std::optional<Outcome::End> end = begin();
        while (!end) {
            step();
            if (needs_true_residual()) {
                end = replace_residual();
            }
            // The norm of <r, M r> is known only now, and so it may call for a true residual too.
            while (!end && !has_z_ && !(goal_.two_norm && is_over())) {
                precondition();
                end = needs_true_residual() ? replace_residual() : end;
            }
            log();
            end = end ? end : judge();
        }
        // What went wrong may have left a huge part in x that the residual hardly shows.
        if ((end == Outcome::failed || end == Outcome::slow) && done_ > 0 &&
            steps_.guess_was_zero) {
            steps_.clear(x_);
        }
        if (end == Outcome::converged && !is_kept_) {
            steps_.load(&x_, last_true_, true);
        }
        return {*end, done_, std::sqrt(measure()), *end == Outcome::at_limit && misses_target()};
    }

private:
    std::optional<Outcome::End> begin() {
        if (goal_.zero_guess) {
            steps_.clear(x_);
        }
        r_dot_r_ = last_true_ = steps_.begin(&x_);
        if (!std::isfinite(r_dot_r_) || !std::isfinite(steps_.b_squared)) {
            return Outcome::failed;
        }
        if (steps_.b_squared == 0) {
            return Outcome::zero_b;
        }
        reference_ = goal_.two_norm ? steps_.b_squared : measure_b_by_cycle();
        if (!(reference_ > 0)) {
            reference_ = 1;
            return Outcome::failed;
        }
        target_ =
            std::max(squared(goal_.tolerance), squared(goal_.absolute_tolerance) / reference_);
        if (const std::optional<double> left = steps_.solve_fixed_cells(true, r_dot_r_)) {
            r_dot_r_ = last_true_ = *left;
            has_z_ = false;
        }
        largest_ = steps_.r_dot_r();
        if (!meets_goal() && !has_z_) {
            precondition();
        }
        const std::optional<Outcome::End> end = judge();
        if (!end || end == Outcome::converged) {
            log();
        }
        return end;
    }

    // Returns <b, M b>, and leaves r preconditioned.
    double measure_b_by_cycle() {
        double of_b = 0;
        if (!steps_.guess_was_zero) {
            steps_.load(nullptr, steps_.b_squared);
            precondition();
            of_b = r_dot_z_;
            steps_.load(&x_, r_dot_r_);
        }
        precondition();
        return steps_.guess_was_zero ? r_dot_z_ : of_b;
    }

    // The cycle shares the step's reduction, unless its result is likely to be of no use.
    void step() {
        const double likely = fall_ * std::sqrt(fall_);
        has_z_ = !(likely * measure() < target_ || is_due(likely * r_dot_r_) ||
                   done_ + 1 == goal_.limit);
        {
            const Phase phase("PCG iteration");
            has_z_ ? steps_.step_and_precondition() : steps_.step();
            steps_.reduce();
        }
        ++done_;
        const double earlier = std::exchange(r_dot_r_, steps_.r_dot_r());
        fall_ = std::min(r_dot_r_ / earlier, 1.0);
        r_dot_z_ = has_z_ ? steps_.r_dot_z() : r_dot_z_ * (r_dot_r_ / earlier);
        largest_ = std::max(largest_, r_dot_r_);
        is_true_ = false;
        is_change_small_.reset();
    }

    void precondition() {
        steps_.precondition();
        steps_.reduce();
        r_dot_z_ = steps_.r_dot_z();
        has_z_ = true;
    }

    bool is_due(double r_dot_r) const {
        return !is_at_rounding_ && r_dot_r < trusted_fall_ * largest_;
    }

    bool needs_true_residual() {
        return !is_true_ &&
               (is_over() || steps_.has_broken_down() || (!has_z_ && is_due(r_dot_r_)));
    }

    std::optional<Outcome::End> replace_residual() {
        const bool had_met_goal = meets_goal();
        const double updated = r_dot_r_;
        is_kept_ = is_over();
        r_dot_r_ = steps_.load(&x_, is_at_rounding_ ? last_true_ : updated, is_kept_);
        const double earlier = std::exchange(last_true_, r_dot_r_);
        const double largest = std::exchange(largest_, steps_.r_dot_r());
        is_true_ = true;
        has_z_ = false;
        if (!std::isfinite(r_dot_r_)) {
            return Outcome::failed;
        }
        if (r_dot_r_ <= 4 * updated || (goal_.two_norm && is_over())) {
            return std::nullopt;
        }

        // The updated residual had drifted away, so the old direction is of no use.
        steps_.restart();
        monitor_ = {};
        trusted_fall_ = r_dot_r_ < largest
                            ? std::clamp(64 * r_dot_r_ / largest, first_trusted_fall, 1.0 / 16)
                            : 1.0 / 16;
        if (r_dot_r_ < earlier / 4 || done_ == goal_.limit) {
            return std::nullopt;
        }
        if (!steps_.is_rounding(r_dot_r_)) {
            return Outcome::failed;
        }
        if (!(goal_.acceptable > 0 && is_acceptable())) {
            return Outcome::stalled;
        }
        is_at_rounding_ = true;
        r_dot_r_ = had_met_goal ? updated : r_dot_r_;
        return had_met_goal ? std::optional(Outcome::converged) : std::nullopt;
    }

    std::optional<Outcome::End> judge() {
        if (is_over()) {
            return meets_goal()                            ? Outcome::converged
                   : can_reach_target() && misses_target() ? Outcome::late
                                                           : Outcome::at_limit;
        }
        if (done_ > 0 && steps_.has_broken_down()) {
            return Outcome::failed;
        }
        // An iteration seldom gains more than a factor of ten.
        if (done_ == 0 && can_reach_target() && measure() > target_ &&
            std::log10(measure()) - std::log10(target_) > 2.0 * goal_.limit) {
            return Outcome::late;
        }
        return measure() < target_ ? std::nullopt : monitor_.judge(r_dot_z_, measure());
    }

    bool can_reach_target() const { return target_ >= squared(least_tolerance); }
    bool misses_target() const { return target_ > 0 && !(measure() < target_ && is_acceptable()); }

    // The squared relative residual, in the caller's norm.
    double measure() const { return (goal_.two_norm ? r_dot_r_ : std::abs(r_dot_z_)) / reference_; }

    // A singular cycle could hide a residual from its own norm.
    bool is_acceptable() const {
        return r_dot_r_ / steps_.b_squared <= std::max(1e4 * target_, squared(goal_.acceptable));
    }

    bool meets_goal() {
        if (r_dot_r_ == 0) {
            return true;
        }
        if (!(measure() < target_ && is_acceptable()) || done_ < goal_.least_iterations) {
            return false;
        }
        if (goal_.tests_change && !is_change_small_) {
            is_change_small_ = done_ > 0 && steps_.is_small_change(true, std::sqrt(target_));
        }
        return is_change_small_.value_or(true);
    }

    bool is_over() { return meets_goal() || done_ == goal_.limit; }

    void log() const {
        if (goal_.log != nullptr) {
            goal_.log->add(done_, std::sqrt(measure()) * std::sqrt(reference_),
                           std::sqrt(reference_));
        }
    }

    // Of <r, r> between replacements. The matrix's rounding to single precision sets it.
    static constexpr double first_trusted_fall = 1e-8;

    Steps &steps_;
    const Goal &goal_;
    const Vector &x_;
    RateMonitor monitor_;
    Int done_ = 0;
    double reference_ = 1; // b's squared norm
    double target_ = 0;
    double r_dot_r_ = 0;
    double r_dot_z_ = 0; // an estimate, without z
    double fall_ = 1e-2; // of <r, r> in the last step
    double trusted_fall_ = first_trusted_fall;
    double last_true_ = 0; // <r, r> at the last replacement
    double largest_ = 0;   // since then
    bool is_true_ = true;
    bool is_kept_ = false; // in the system's r
    bool has_z_ = false;
    bool is_at_rounding_ = false;
    std::optional<bool> is_change_small_;
};

} // namespace

Outcome conjugate_gradients(Steps &steps, const Goal &goal) {
    return ConjugateGradients(steps, goal).solve();
}

} // namespace hypre_ep::compact

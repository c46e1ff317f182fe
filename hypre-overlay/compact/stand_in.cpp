// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/stand_in.hpp"

#include "ep/compact/logs.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/phase.hpp"

#include <climits>
#include <cmath>
#include <limits>

namespace hypre_ep::compact {
namespace {

void report_obstacle(const Call &call, const char *obstacle) {
    report_once(call.comm, "%s: not the compact cycle: %s", call.own.name, obstacle);
}

// These have a meaning only in hypre's loop. With more cycles in each iteration, the caller's limit
// is meant for fewer iterations.
bool needs_own_loop(const KrylovSettings &krylov, const MultigridSettings &own) {
    return krylov.atolf > 0 || krylov.rtol != 0 || krylov.cf_tol > 0 || krylov.modify_pc ||
           krylov.max_iter <= 0 || own.max_iter != 1;
}

Goal goal_of(const KrylovSettings &krylov) {
    const auto cycles_in = [&](Int iterations) {
        return std::min<Int>(iterations, INT_MAX / 4) * cycles_in_iteration(krylov);
    };
    Goal goal;
    goal.use = Goal::krylov;
    goal.limit = cycles_in(krylov.max_iter);
    goal.least_iterations = krylov.method == KrylovSettings::pcg ? 1 : cycles_in(krylov.min_iter);
    goal.tolerance = krylov.tol;
    goal.absolute_tolerance = krylov.a_tol;
    // GMRES's two variants ignore RelChange, and all three ignore StopCrit.
    goal.tests_change = krylov.rel_change && krylov.method <= KrylovSettings::gmres;
    if (is_absolute(krylov)) {
        goal.tolerance = 0;
        goal.absolute_tolerance =
            krylov.method == KrylovSettings::pcg || krylov.a_tol == 0 ? krylov.tol : krylov.a_tol;
    }
    if (krylov.method == KrylovSettings::pcg) {
        const double far_above_rounding =
            std::max(1e-6, 64 * std::sqrt(double{std::numeric_limits<Real>::epsilon()}));
        goal.two_norm = krylov.two_norm;
        goal.acceptable = krylov.recompute_residual && krylov.two_norm ? 0 : far_above_rounding;
    }
    return goal;
}

Result::Rest rest_after(const Outcome &outcome) {
    return outcome.iterations > 0 ? Result::own_solve_from_x : Result::own_solve;
}

} // namespace

StandIn::~StandIn() {
    if (solver_ != nullptr && current_context().grids > 0) {
        current_context().idle_solver.reset();
        current_context().idle_solver.set(std::move(solver_));
    }
}

bool StandIn::set_up(Call &call) {
    Options options;
    options.is_wanted = settings().compact_cycle;
    options.obstacle = call.obstacle(true);
    if (call.has_idle_ranks && !(call.own.tol > 0) && !call.is_nested) {
        options.obstacle = "with no tolerance, a rank that has no box may skip a Solve";
    }
    Choice chosen = compact::set_up(call.matrix(), options, current_context().idle_solver.take());
    if (chosen.obstacle != nullptr) {
        report_obstacle(call, chosen.obstacle);
    }
    solver_ = std::move(chosen.solver);
    if (solver_ != nullptr) {
        solver_->describe(call.own.name);
    }
    return solver_ != nullptr;
}

bool StandIn::refresh(Call &call) {
    const double here[] = {call.matrix_has_changed() ? 1.0 : 0.0, call.own.logging > 0 ? 1.0 : 0.0};
    double ranks[2];
    {
        const Phase phase("Reduction");
        ++counters.reductions;
        mpi::sum(here, ranks, 2, call.comm);
    }
    any_rank_logs_ = ranks[1] > 0;
    if (ranks[0] == 0) {
        return is_at_work();
    }
    ++changes_;
    if (is_at_work()) {
        const char *obstacle = call.obstacle(false);
        obstacle = obstacle != nullptr ? obstacle : solver_->refresh(call.matrix());
        if (obstacle != nullptr) {
            withdraw(call, obstacle);
        }
    } else if (changes_ == next_attempt_ && !set_up(call)) {
        next_attempt_ = changes_ + std::exchange(next_wait_, 2 * next_wait_);
    }
    return is_at_work();
}

void StandIn::withdraw(Call &call, const char *obstacle) {
    report_obstacle(call, obstacle);
    solver_ = nullptr;
    if (!std::exchange(has_set_up_own_solver_, true)) {
        call.set_up_own_solver();
    }
    next_attempt_ = changes_ + std::exchange(next_wait_, 2 * next_wait_);
}

Result StandIn::solve(Call &call) {
    const MultigridSettings &own = call.own;
    if (!refresh(call)) {
        return {Result::own_solve};
    }
    if (own.max_iter <= 0) {
        return {own.zero_guess ? Result::clear_x : Result::nothing};
    }
    MultigridLog log(call);
    Goal goal;
    goal.use = call.is_nested ? Goal::inner : Goal::alone;
    goal.limit = own.max_iter;
    goal.tolerance = own.tol;
    goal.zero_guess = own.zero_guess;
    goal.tests_change = own.rel_change;
    goal.measures_last = any_rank_logs_ && own.tol > 0;
    goal.log = &log;
    const Outcome outcome = solver_->solve(call.system(), goal);
    if (outcome.needs_own_solver()) {
        withdraw(call, outcome.obstacle());
        return {rest_after(outcome)};
    }
    return {outcome.end == Outcome::zero_b ? Result::clear_x : Result::nothing, outcome.iterations,
            log.relative_norm, own.tol > 0};
}

Result StandIn::solve(Call &call, const KrylovSettings &krylov) {
    if (needs_own_loop(krylov, call.own) || !refresh(call)) {
        return {Result::own_solve};
    }
    KrylovLog log(call, krylov);
    Goal goal = goal_of(krylov);
    goal.log = &log;
    const Outcome outcome = solver_->solve(call.system(), goal);
    const Int iterations = log.end(outcome);
    const bool converged = outcome.end == Outcome::converged;
    if (iterations > 0 || converged) {
        constexpr const char *names[] = {"PCG", "GMRES", "FlexGMRES", "LGMRES", "BiCGSTAB"};
        report_once(call.comm,
                    "%s: conjugate gradients in single precision, with the compact cycle",
                    names[krylov.method]);
    }
    if (converged || outcome.end == Outcome::at_limit) {
        return {Result::nothing,         iterations, outcome.relative_norm, true, converged,
                outcome.misses_tolerance};
    }
    // No other preconditioner gets below rounding, and the loop has its own way to end there.
    if (outcome.needs_own_solver() &&
        (outcome.end != Outcome::stalled || krylov.method == KrylovSettings::pcg)) {
        withdraw(call, outcome.obstacle());
    }
    return {rest_after(outcome)};
}

} // namespace hypre_ep::compact

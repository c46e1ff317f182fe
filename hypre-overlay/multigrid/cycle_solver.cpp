// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/cycle_solver.hpp"

#include "ep/kernels/reduction.hpp"
#include "ep/kernels/vector_passes.hpp"

namespace hypre_ep {

Real CycleSolver::residual(const Vector &b, const Vector &x) {
    return global_residual(a_, ghosts_, b, x, r_);
}

Real CycleSolver::dot(const Vector &x, const Vector &y) const {
    return sum_over_ranks(vector_passes().inner_product(x, y), a_.grid.comm);
}

CycleSolver::Outcome CycleSolver::accelerate(const Vector &b, const Vector &x,
                                             const Iteration &wanted) {
    const MPI_Comm comm = a_.grid.comm;
    const HYPRE_Real goal = wanted.tolerance * wanted.tolerance;
    Real r_squared = residual(b, x);
    wanted.log(0, r_squared);
    RateMonitor monitor;
    Real gamma = 0; // 0 starts afresh from r
    HYPRE_Int done = 0;
    while (done < wanted.max_cycles && r_squared != 0) {
        if (gamma == 0) {
            monitor = {};
            cycle_.load(r_, r_squared);
        }
        const Real earlier = std::exchange(gamma, sum_over_ranks(cycle_.run(), comm));
        const RateMonitor::Verdict verdict =
            monitor.judge(gamma, r_squared / wanted.b_squared, goal, wanted.max_cycles - done);
        if (verdict != RateMonitor::good) {
            return {done, verdict};
        }
        cycle_.store(r_, earlier == 0 ? 0 : gamma / earlier, p_);
        const Real share = vector_passes().product_and_dot(a_, p_, s_, ghosts_);
        const Real energy =
            sum_over_ranks(cycle_.has_weights() ? cycle_.weighted_dot(p_, s_) : share, comm);
        if (!(gamma > 0 ? energy > 0 : gamma < 0 && energy < 0)) {
            return {done, RateMonitor::failed};
        }
        const Real alpha = gamma / energy;
        r_squared = sum_over_ranks(cycle_.step_and_load(alpha, p_, s_, x, r_, r_squared), comm);
        ++done;

        const bool may_end =
            r_squared / wanted.b_squared < goal && (!wanted.tests_change || r_squared == 0 ||
                                                    alpha * alpha * dot(p_, p_) < goal * dot(x, x));
        if (may_end || done == wanted.max_cycles) {
            r_squared = residual(b, x);
            gamma = 0;
        }
        wanted.log(done, r_squared);
        if (may_end && r_squared / wanted.b_squared < goal) {
            break;
        }
    }
    return {done, RateMonitor::good};
}

HYPRE_Int CycleSolver::repeat(const Vector &b, const Vector &x, const Iteration &wanted,
                              bool measures_last) {
    const HYPRE_Real goal = wanted.tolerance * wanted.tolerance;
    const bool tests = wanted.tolerance > 0;
    bool has_settled = !wanted.tests_change;
    HYPRE_Int done = 0;
    for (; done < wanted.max_cycles; ++done) {
        const bool from_zero = done == 0 && wanted.zero_guess;
        const Vector &r = from_zero ? b : r_;
        const Real r_squared = from_zero ? static_cast<Real>(wanted.b_squared) : residual(b, x);
        if (tests) {
            wanted.log(done, r_squared);
        }
        if (tests && done > 0 && has_settled && r_squared / wanted.b_squared < goal) {
            return done;
        }
        cycle_.load(r, r_squared);
        cycle_.run();
        cycle_.store(r, from_zero ? 0 : 1, x);
        if (tests && wanted.tests_change) {
            cycle_.store(r, 0, p_);
            has_settled = dot(p_, p_) < goal * dot(x, x);
        }
    }
    if (measures_last) {
        wanted.log(done, residual(b, x));
    }
    return done;
}

bool CycleSolver::passes_trial(const Vector &b, Real b_squared) {
    // Nobody will watch the later cycles, so these must do better than `slowest_rate`. Errors
    // behind weak couplings show in the residual only once the others are gone.
    constexpr double worst_rate = 0.5;
    constexpr double rounding = 1e4 * std::numeric_limits<Real>::epsilon();
    const double enough = std::max(1e-3 / std::max(cycle_.contrast(), 1.0), rounding);
    Real r_squared = b_squared;
    for (int done = 0; r_squared > enough * enough * b_squared; ++done) {
        const Vector &r = done == 0 ? b : r_;
        cycle_.load(r, r_squared);
        cycle_.run();
        cycle_.store(r, done == 0 ? 0 : 1, p_);
        const Real earlier = std::exchange(r_squared, residual(b, p_));
        if (!std::isfinite(r_squared) ||
            (done >= 2 && r_squared > worst_rate * worst_rate * earlier)) {
            return false;
        }
    }
    return true;
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/stand_in.hpp"

#include "ep/adapter/grid/grid_state.hpp"
#include "ep/adapter/halo/matvec_exchange.hpp"
#include "ep/kernels/reduction.hpp"

namespace hypre_ep {

StandIn::StandIn(const OwnSolver &own, Owned<BufferedCycle> cycle, hypre_StructMatrix *a)
    : own_(own), cycle_(std::move(cycle)) {
    matrix_.update(a);
}

StandIn::~StandIn() {
    own_.stand_in = nullptr;
}

StandIn *StandIn::behind(HYPRE_PtrToStructSolverFcn solve, void *data) {
    const auto of = [=](hypre_EPMultigrid kind) {
        const OwnSolver own = OwnSolver::of(kind, data);
        return own.result.is_refused == 0 ? static_cast<StandIn *>(own.stand_in) : nullptr;
    };
    return solve == HYPRE_StructPFMGSolve        ? of(hypre_EP_PFMG)
           : solve == HYPRE_StructSMGSolve       ? of(hypre_EP_SMG)
           : solve == HYPRE_StructSparseMSGSolve ? of(hypre_EP_SPARSE_MSG)
                                                 : nullptr;
}

void StandIn::withdraw(const char *reason, const StructSystem &system) {
    const OwnSolver own = own_;
    own.report_obstacle(system.a, reason);
    Destroy()(this);
    own.set_up(own.data, system.a, system.b, system.x);
}

void StandIn::give_up(RateMonitor::Verdict verdict, const StructSystem &system) {
    const bool is_slow = verdict == RateMonitor::slow;
    hypre_StructMatrixCompactIsSlow(system.a) |= is_slow ? 1 : 0;
    withdraw(is_slow ? "it has converged slowly on this matrix"
             : verdict == RateMonitor::late
                 ? "it would not meet the tolerance within the iteration limit"
                 : "the residual has stalled at the level of rounding, or is not finite",
             system);
}

bool StandIn::refresh(const StructSystem &system) {
    if (hypre_StructMatrixCompactIsSlow(system.a) != 0) {
        give_up(RateMonitor::slow, system);
        return false;
    }
    const HYPRE_Real here[] = {matrix_.update(system.a) ? 1.0F : 0.0F,
                               own_.logging > 0 ? 1.0F : 0.0F};
    HYPRE_Real ranks[2];
    sum_over_ranks(here, ranks, 2, hypre_StructMatrixComm(system.a));
    const bool is_rewritten = ranks[0] > 0;
    any_rank_logs_ = ranks[1] > 0;
    is_proven_ = is_proven_ && !is_rewritten;
    if (const char *obstacle = cycle_->refresh(view_of(system.a), is_rewritten, true)) {
        withdraw(obstacle, system);
        return false;
    }
    return true;
}

bool StandIn::begin_pcg(const StructSystem &system) {
    if (!have_same_boxes(matrix(), system.a) || !refresh(system)) {
        return false;
    }
    if (own_.max_iter != 1 || cycle_->has_weights()) {
        return false;
    }
    monitor = {};
    is_proven_ = true;
    own_.num_iterations = 1;
    return true;
}

// One cycle from zero needs no vectors, so they are made only now.
template <class Work>
auto StandIn::with_solver(const StructSystem &system, const Work &work) {
    if (matvec_ == nullptr) {
        workspace_.allocate(system.x, CycleSolver::vectors_needed);
        matvec_.reset(hypre_StructMatvecCreate());
        hypre_StructMatvecSetup(matvec_.get(), system.a, object_of(workspace_.vectors()[0]));
    }
    const Matrix a = view_of(system.a);
    MatvecExchange ghosts(matvec_.get());
    CycleSolver solver(*cycle_, a, ghosts, workspace_.vectors());
    return work(solver);
}

// It goes on from x, with the cycles that are left and the rest of the log.
void StandIn::finish_with_own_solver(const CycleSolver::Outcome &outcome,
                                     const StructSystem &system) {
    const OwnSolver own = own_;
    const HYPRE_Int logged = own.logging > 0 ? outcome.cycles : 0;
    give_up(outcome.verdict, system);

    const HYPRE_Int zero_guess = std::exchange(own.zero_guess, 0);
    own.max_iter -= outcome.cycles;
    own.norms += logged;
    own.rel_norms += logged;
    own.solve(own.data, system.a, system.b, system.x);
    own.norms -= logged;
    own.rel_norms -= logged;
    own.max_iter += outcome.cycles;
    own.num_iterations += outcome.cycles;
    own.zero_guess = zero_guess;
    if (own.max_iter - outcome.cycles == 1) { // the solver took that for a single cycle
        hypre_StructResultEnd(&own.result, own.num_iterations, own.max_iter, system.a, system.b,
                              system.x);
    }
}

bool StandIn::solve(const StructSystem &system) {
    if (!refresh(system)) {
        return false;
    }
    own_.num_iterations = 0;
    hypre_StructResultBegin(&own_.result, own_.tol > 0 && own_.max_iter > 0 ? 1 : 0);
    const Vector b = view_of(system.b);
    const Vector x = view_of(system.x);
    const Real b_squared =
        own_.max_iter > 0 ? static_cast<Real>(hypre_StructInnerProd(system.b, system.b)) : 0;
    if (!std::isfinite(b_squared)) {
        give_up(RateMonitor::failed, system);
        return false;
    }
    const Iteration wanted{own_.max_iter,
                           own_.tol,
                           own_.zero_guess != 0,
                           own_.rel_change != 0,
                           b_squared,
                           own_.logging > 0 ? own_.norms : nullptr,
                           own_.rel_norms,
                           &own_.result.rel_norm};
    if (wanted.max_cycles <= 0 || (wanted.tolerance > 0 && b_squared == 0)) {
        if (wanted.max_cycles > 0 || wanted.zero_guess) {
            hypre_StructVectorSetConstantValues(system.x, 0);
        }
        return true;
    }

    // A solver that another one calls must stay a linear operator.
    if (wanted.tolerance >= least_tolerance && wanted.max_cycles > 1 && !is_nested(system.a)) {
        if (wanted.zero_guess) {
            hypre_StructVectorSetConstantValues(system.x, 0);
        }
        const auto outcome = with_solver(
            system, [&](CycleSolver &solver) { return solver.accelerate(b, x, wanted); });
        own_.num_iterations = outcome.cycles;
        own_.print_cycles(system.a, outcome.cycles);
        if (outcome.verdict != RateMonitor::good) {
            finish_with_own_solver(outcome, system);
        } else {
            hypre_StructResultEnd(&own_.result, outcome.cycles, own_.max_iter, system.a, system.b,
                                  system.x);
        }
        return true;
    }

    if (!is_proven_ && b_squared > 0) {
        is_proven_ = with_solver(
            system, [&](CycleSolver &solver) { return solver.passes_trial(b, b_squared); });
        if (!is_proven_) {
            give_up(RateMonitor::slow, system);
            return false;
        }
    }
    const bool measures_last = any_rank_logs_ && wanted.tolerance > 0;
    if (wanted.max_cycles == 1 && wanted.zero_guess && !measures_last) {
        cycle_->apply(b, x, b_squared);
        own_.result.rel_norm = 1; // before the cycle, as stock's is
        own_.num_iterations = 1;
    } else {
        own_.num_iterations = with_solver(system, [&](CycleSolver &solver) {
            return solver.repeat(b, x, wanted, measures_last);
        });
        own_.print_cycles(system.a, own_.num_iterations);
    }
    hypre_StructResultEnd(&own_.result, own_.num_iterations, own_.max_iter, system.a, system.b,
                          system.x);
    return true;
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/hooks.h"

#include "ep/adapter/compact/stand_in.hpp"
#include "ep/adapter/cycle_log.hpp"
#include "ep/adapter/grid/matrix_state.hpp"

using namespace hypre_ep;
using compact::Goal;
using compact::Outcome;

namespace {

class MultigridSystem final : public CompactSystem {
public:
    MultigridSystem(const OwnSolver &own, const StructSystem &given)
        : CompactSystem(given, nullptr, StandIn::of(own)->spares), own_(own) {}

    void log(Int iterations, double norm, double norm_of_b) override {
        own_.result.rel_norm = static_cast<HYPRE_Real>(norm / norm_of_b);
        if (own_.logging > 0 && iterations < own_.max_iter) {
            own_.norms[iterations] = static_cast<HYPRE_Real>(norm);
            own_.rel_norms[iterations] = own_.result.rel_norm;
        }
        has_logged = true;
    }

    bool has_logged = false;

private:
    const OwnSolver &own_;
};

Goal goal_of(const OwnSolver &own, hypre_StructMatrix *a) {
    Goal goal;
    goal.use = is_nested(a) ? Goal::inner : Goal::alone;
    goal.limit = own.max_iter;
    goal.tolerance = own.tol;
    goal.zero_guess = own.zero_guess != 0;
    goal.tests_change = own.rel_change != 0;
    goal.measures_last = StandIn::of(own)->any_rank_logs && own.tol > 0;
    return goal;
}

// Returns false if the caller's solver must do all of it.
bool solve(const OwnSolver &own, const StructSystem &given) {
    StandIn &stand_in = *StandIn::of(own);
    if (!stand_in.refresh(own, given)) {
        return false;
    }
    own.num_iterations = 0;
    hypre_StructResultBegin(&own.result, own.tol > 0 && own.max_iter > 0 ? 1 : 0);
    if (own.max_iter <= 0) {
        if (own.zero_guess != 0) {
            hypre_StructVectorSetConstantValues(given.x, 0);
        }
        return true;
    }
    MultigridSystem system(own, given);
    const Outcome outcome = stand_in.solver->solve(system, goal_of(own, given.a));
    own.num_iterations = outcome.iterations;
    if (system.has_logged && (own.max_iter > 1 || own.zero_guess == 0 || stand_in.any_rank_logs)) {
        print_cycles(own, given.a, outcome.iterations);
    }
    if (outcome.needs_own_solver()) {
        stand_in.withdraw(own, outcome.obstacle(), given);
        if (outcome.iterations > 0) {
            const HYPRE_Int zero_guess = std::exchange(own.zero_guess, 0);
            own.solve(own.data, given.a, given.b, given.x);
            own.zero_guess = zero_guess;
        }
        return outcome.iterations > 0;
    }
    if (outcome.end == Outcome::zero_b) {
        hypre_StructVectorSetConstantValues(given.x, 0);
    } else {
        hypre_StructResultEnd(&own.result, own.num_iterations, own.max_iter, given.a, given.b,
                              given.x);
    }
    return true;
}

} // namespace

HYPRE_Int hypre_EPCompactSetup(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A) {
    hypre_EPCompactDestroy(kind, solver);
    const OwnSolver own = OwnSolver::of(kind, solver);
    Owned<compact::Solver> chosen = StandIn::set_up(own, A);
    if (chosen == nullptr) {
        return 0;
    }
    Owned<StandIn> stand_in = make<StandIn>();
    stand_in->solver = std::move(chosen);
    stand_in->matrix.update(A);
    own.stand_in = stand_in.release();
    return 1;
}

HYPRE_Int hypre_EPCompactSolve(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A,
                               hypre_StructVector *b, hypre_StructVector *x) {
    const OwnSolver own = OwnSolver::of(kind, solver);
    if (own.stand_in == nullptr || !solve(own, {A, b, x})) {
        return 0;
    }
    if (!is_nested(A)) {
        MatrixState::of(A).fill_ghosts(x);
    }
    return 1;
}

void hypre_EPCompactDestroy(hypre_EPMultigrid kind, void *solver) {
    if (solver == nullptr) {
        return;
    }
    const Owned<StandIn> stand_in(
        static_cast<StandIn *>(std::exchange(OwnSolver::of(kind, solver).stand_in, nullptr)));
    if (stand_in != nullptr && stand_in->solver != nullptr && current_context().grids > 0) {
        current_context().idle_solver.reset();
        current_context().idle_solver.set(std::move(stand_in->solver));
    }
}

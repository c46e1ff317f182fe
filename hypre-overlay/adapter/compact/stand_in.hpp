// SPDX-License-Identifier: Apache-2.0 OR MIT
// The compact cycle in the place of one solver. All calls are collective.
#pragma once

#include "ep/adapter/compact/own_solver.hpp"
#include "ep/adapter/workspace.hpp"
#include "ep/krylov/device_pcg.hpp"
#include "ep/multigrid/cycle_solver.hpp"

namespace hypre_ep {

struct StructSystem {
    hypre_StructMatrix *a;
    hypre_StructVector *b;
    hypre_StructVector *x;
};

// The solver owns it. Where a call says that it has withdrawn, it has set that solver up and
// destroyed itself.
class StandIn {
public:
    StandIn(const OwnSolver &own, Owned<BufferedCycle> cycle, hypre_StructMatrix *a);
    StandIn(const StandIn &) = delete;
    StandIn &operator=(const StandIn &) = delete;
    ~StandIn();

    // The one that a preconditioner's function would call, or null.
    static StandIn *behind(HYPRE_PtrToStructSolverFcn solve, void *data);

    // A whole Solve. Returns false if it has withdrawn before any cycle.
    bool solve(const StructSystem &system);

    // For a PCG that calls the cycle's steps itself, and watches its `monitor`. Returns false if
    // PCG must call the solver's function; it may then have withdrawn.
    bool begin_pcg(const StructSystem &system);
    // Withdraws.
    void give_up(RateMonitor::Verdict verdict, const StructSystem &system);

    BufferedCycle &cycle() const { return *cycle_; }
    hypre_StructMatrix *matrix() const { return matrix_.matrix(); }

    RateMonitor monitor;
    DevicePcg device_pcg;

private:
    // Returns false if it has withdrawn.
    bool refresh(const StructSystem &system);
    void withdraw(const char *reason, const StructSystem &system);
    void finish_with_own_solver(const CycleSolver::Outcome &outcome, const StructSystem &system);
    template <class Work>
    auto with_solver(const StructSystem &system, const Work &work);

    OwnSolver own_;
    Owned<BufferedCycle> cycle_;
    MatrixVersion matrix_;
    bool is_proven_ = false; // on this matrix's values, for cycles that nobody watches
    bool any_rank_logs_ = false;
    Workspace workspace_;
    std::unique_ptr<void, HYPRE_Int (*)(void *)> matvec_{nullptr, hypre_StructMatvecDestroy};
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The compact solver in the place of one of hypre's multigrid solvers, which owns it. All calls are
// collective.
#pragma once

#include "ep/adapter/compact/own_solver.hpp"
#include "ep/adapter/compact/system.hpp"

#include <optional>

namespace hypre_ep {

struct StandIn {
    static StandIn *of(const OwnSolver &own) { return static_cast<StandIn *>(own.stand_in); }

    // The solver that a preconditioner's function would call, if it has a stand-in.
    static std::optional<OwnSolver> behind(HYPRE_PtrToStructSolverFcn solve, void *data);

    // Before each solve. Returns why the matrix must go to the caller's solver, or null.
    const char *refresh(const OwnSolver &own, hypre_StructMatrix *a);

    Owned<compact::Solver> solver;
    MatrixVersion matrix;
    SpareVectors spares;
    bool any_rank_logs = false;
};

// Destroys the stand-in, and sets the caller's solver up.
void withdraw(const OwnSolver &own, const char *obstacle, const StructSystem &system);
// The same, for the reason that a solve gave.
void withdraw(const OwnSolver &own, const compact::Outcome &outcome, const StructSystem &system);

} // namespace hypre_ep

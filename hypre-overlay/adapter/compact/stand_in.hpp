// SPDX-License-Identifier: Apache-2.0 OR MIT
// The compact solver in the place of one of hypre's multigrid solvers, which owns it. All calls are
// collective.
#pragma once

#include "ep/adapter/compact/own_solver.hpp"
#include "ep/adapter/compact/system.hpp"

#include <optional>

namespace hypre_ep {

class StandIn {
public:
    static StandIn *of(const OwnSolver &own) { return static_cast<StandIn *>(own.stand_in); }

    // The solver that a preconditioner's function would call, if it has a stand-in.
    static std::optional<OwnSolver> behind(HYPRE_PtrToStructSolverFcn solve, void *data);
    static bool is_at_work_behind(HYPRE_PtrToStructSolverFcn solve, void *data) {
        const std::optional<OwnSolver> own = behind(solve, data);
        return own && of(*own)->solver != nullptr;
    }

    // Returns null, and says why in the report, if the matrix is declined.
    static Owned<compact::Solver> set_up(const OwnSolver &own, hypre_StructMatrix *a);

    // Before each solve. Returns false if the caller's solver must do it.
    bool refresh(const OwnSolver &own, const StructSystem &system);
    // Leaves the solves to the caller's solver until the matrix has changed.
    void withdraw(const OwnSolver &own, const char *obstacle, const StructSystem &system);

    Owned<compact::Solver> solver; // null while it has withdrawn
    MatrixVersion matrix;
    SpareVectors spares;
    bool any_rank_logs = false;

private:
    // It waits for twice as many changes each time, so that new attempts cost little in all.
    long long changes_to_wait_ = 0;
    long long last_wait_ = 0;
};

} // namespace hypre_ep

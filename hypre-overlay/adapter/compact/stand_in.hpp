// SPDX-License-Identifier: Apache-2.0 OR MIT
// What one of hypre's multigrid solvers owns while the compact solver stands in for it.
#pragma once

#include "ep/adapter/compact/own_solver.hpp"
#include "ep/adapter/compact/system.hpp"
#include "ep/compact/stand_in.hpp"

#include <optional>

namespace hypre_ep {

struct StandIn : compact::StandIn {
    static StandIn *of(const OwnSolver &own) { return static_cast<StandIn *>(own.stand_in); }

    // The solver that a preconditioner's function would call, if it has a stand-in.
    static std::optional<OwnSolver> behind(HYPRE_PtrToStructSolverFcn solve, void *data);
    static bool is_at_work_behind(HYPRE_PtrToStructSolverFcn solve, void *data) {
        const std::optional<OwnSolver> own = behind(solve, data);
        return own && of(*own)->is_at_work();
    }

    MatrixVersion matrix;
    SpareVectors spares;
};

class StructCall : public compact::Call {
public:
    // `r` is the caller's vector for the residual, or null.
    StructCall(const OwnSolver &solver, const StructSystem &given, hypre_StructVector *r = nullptr);

    bool matrix_has_changed() final { return StandIn::of(solver_)->matrix.update(given_.a); }
    Matrix matrix() final { return view_of(given_.a); }
    const char *obstacle(bool sets_up) final;
    compact::System &system() final {
        return system_.emplace(given_, r_, StandIn::of(solver_)->spares);
    }
    void note_norm(Int iterations, double norm, double relative) override;
    void set_up_own_solver() final { solver_.set_up(solver_.data, given_.a, given_.b, given_.x); }

private:
    const OwnSolver &solver_;
    StructSystem given_;
    hypre_StructVector *r_;
    std::optional<CompactSystem> system_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// A preconditioner as hypre's Krylov solvers are given one: a function and its data.
#pragma once

#include "ep/adapter/compact/stand_in.hpp"
#include "ep/adapter/grid/grid_state.hpp"
#include "ep/adapter/pfmg/solver.hpp"
#include "ep/fused/krylov/preconditioner.hpp"

namespace hypre_ep {

class StructPreconditioner final : public Preconditioner {
public:
    // Collective. Returns the solver behind the function if that is one of the overlay's cycles and
    // nothing else. Only the function can tell: a caller's own may do more with the same data.
    static PfmgSolver *find_cycle(HYPRE_PtrToStructSolverFcn solve, void *data,
                                  hypre_StructMatrix *a) {
        PfmgSolver *solver =
            solve == HYPRE_StructPFMGSolve && !StandIn::is_at_work_behind(solve, data)
                ? PfmgSolver::of(data)
                : nullptr;
        return solver != nullptr && solver->data.result.is_refused == 0 &&
                       solver->iteration().is_preconditioner() &&
                       have_same_boxes(solver->data.A_l[0], a) && solver->refresh(a, true)
                   ? solver
                   : nullptr;
    }

    StructPreconditioner(HYPRE_PtrToStructSolverFcn solve, void *data, hypre_StructMatrix *a,
                         PfmgSolver *found)
        : solve_(solve), data_(static_cast<HYPRE_StructSolver>(data)), a_(a), found_(found) {}

    std::optional<Real> apply(const Vector &r, const Vector &z, Real r_squared) override {
        if (found_ != nullptr) {
            found_->data.num_iterations = 1;
            return found_->cycle->apply(r, z, r_squared);
        }
        hypre_StructVectorSetConstantValues(object_of(z), 0);
        solve_(data_, a_, object_of(r), object_of(z));
        return std::nullopt;
    }

    void apply_without_dot(const Vector &r, const Vector &z, Real r_squared) override {
        if (QueuedSteps *steps = found_ != nullptr ? found_->cycle->queued_steps() : nullptr) {
            found_->data.num_iterations = 1;
            steps->queue_cycle(r, z, nullptr);
        } else {
            apply(r, z, r_squared);
        }
    }

    bool needs_norm() const override {
        return found_ != nullptr && found_->cycle->needs_rhs_norm();
    }
    bool may_be_skipped() const override { return found_ != nullptr; }

private:
    HYPRE_PtrToStructSolverFcn solve_;
    HYPRE_StructSolver data_;
    hypre_StructMatrix *a_;
    PfmgSolver *found_;
};

} // namespace hypre_ep

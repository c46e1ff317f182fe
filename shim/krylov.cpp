// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "shim/krylov.hpp"

namespace hypre_ep::shim {

Krylov::~Krylov() {
    if (shown_ != nullptr) {
        LOADED(HYPRE_StructVectorDestroy)(shown_);
    }
}

HYPRE_Int Krylov::set_up(const Arguments &call) {
    late_set_up_ = nullptr;
    const MatrixRecord *matrix = MatrixRecord::of(call.a);
    // As hypre's own may, a vector that the caller has outlives a Setup on the same grid.
    if (shown_ != nullptr && !(is_shown_ && matrix != nullptr && matrix->grid == grid_)) {
        LOADED(HYPRE_StructVectorDestroy)(std::exchange(shown_, nullptr));
        is_shown_ = false;
        layout_ = nullptr;
    }
    if (multigrid() == nullptr || matrix == nullptr || get("PrecondMatrix") != 0) {
        return call.run();
    }
    late_set_up_ = call.real;
    set_up_preconditioner(static_cast<HYPRE_StructSolver>(preconditioner), call.a, call.b, call.x);
    if (!multigrid()->has_stand_in() || matrix->copy == nullptr) {
        set_up_hypres(call);
    } else if (shown_ == nullptr) {
        grid_ = share(matrix->grid.get());
        layout_ = share(static_cast<Copy *>(matrix->copy.get()));
        LOADED(HYPRE_StructVectorCreate)
        (matrix->comm, static_cast<HYPRE_StructGrid>(grid_->handle), &shown_);
    }
    return LOADED(HYPRE_GetError)();
}

void Krylov::set_up_hypres(const Arguments &call) {
    if (Multigrid *inner = multigrid()) {
        inner->skips_set_up = true;
    }
    set_up_late({std::exchange(late_set_up_, nullptr), call.solver, call.a, call.b, call.x});
    if (Multigrid *inner = multigrid()) {
        inner->skips_set_up = false;
    }
}

HYPRE_Int Krylov::solve_by_hypre(const Arguments &call) {
    if (late_set_up_ != nullptr) {
        set_up_hypres(call);
    }
    Solver::solve(call);
    if (is_shown_) {
        HYPRE_StructVector r = nullptr;
        get_residual_(reinterpret_cast<HYPRE_Solver>(call.solver), &r);
        show_residual(&r);
    }
    return LOADED(HYPRE_GetError)();
}

HYPRE_Int Krylov::solve(const Arguments &call) {
    if (multigrid() == nullptr || shown_ == nullptr) {
        return solve_by_hypre(call);
    }
    const compact::KrylovSettings krylov{method_,
                                         get("Tol"),
                                         get("AbsoluteTol"),
                                         get("ConvergenceFactorTol"),
                                         count("MaxIter"),
                                         count("PrintLevel"),
                                         count("MinIter"),
                                         get("AbsoluteTolFactor"),
                                         get("ResidualTol"),
                                         get("TwoNorm") != 0,
                                         get("RelChange") != 0,
                                         get("StopCrit") != 0,
                                         get("RecomputeResidual") != 0,
                                         get("ModifyPC") != 0};
    const compact::Result outcome = multigrid()->solve_for(call, krylov, r_, layout_);
    if (!outcome.is_final()) {
        return solve_by_hypre(call);
    }
    result = outcome;
    if (is_shown_) {
        Copy::write(layout_->vector_in(r_), shown_);
    }
    return outcome.misses_tolerance
               ? raise_flag(HYPRE_ERROR_CONV, "Reached max iterations before convergence")
               : LOADED(HYPRE_GetError)();
}

void Krylov::show_residual(HYPRE_StructVector *r) {
    if (shown_ == nullptr) {
        return;
    }
    if (!std::exchange(is_shown_, true)) {
        LOADED(HYPRE_StructVectorInitialize)(shown_);
    }
    if (!result && late_set_up_ == nullptr) {
        Copy::read(*r, layout_->vector_in(r_));
    }
    Copy::write(layout_->vector_in(r_), *r = shown_);
}

} // namespace hypre_ep::shim

// SPDX-License-Identifier: Apache-2.0 OR MIT
// A Krylov solver. The compact solver takes its Solve if it stands in for the preconditioner.
#pragma once

#include "shim/multigrid.hpp"

namespace hypre_ep::shim {

class Krylov final : public Solver {
public:
    using GetResidual = HYPRE_Int (*)(HYPRE_Solver, void *);

    Krylov(compact::KrylovSettings::Method method, GetResidual get_residual)
        : method_(method), get_residual_(get_residual) {}
    ~Krylov() override;

    void show_residual(HYPRE_StructVector *r) override;

private:
    HYPRE_Int set_up(const Arguments &call) override;
    HYPRE_Int solve(const Arguments &call) override;
    HYPRE_Int solve_by_hypre(const Arguments &call);
    void set_up_hypres(const Arguments &call);
    Multigrid *multigrid() const { return inner() != nullptr ? inner()->as_multigrid() : nullptr; }

    compact::KrylovSettings::Method method_;
    GetResidual get_residual_;
    Function late_set_up_ = nullptr; // hypre's, until its loop is needed
    Array<Real> r_;
    Shared<GridRecord> grid_;
    Shared<Copy> layout_; // of r
    // In place of hypre's vector for the residual. It has no values until the caller asks.
    HYPRE_StructVector shown_ = nullptr;
    bool is_shown_ = false;
};

} // namespace hypre_ep::shim

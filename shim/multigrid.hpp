// SPDX-License-Identifier: Apache-2.0 OR MIT
// PFMG, SMG and SparseMSG, whose work the compact solver takes.
#pragma once

#include "shim/copy.hpp"
#include "shim/solver.hpp"

namespace hypre_ep::shim {

class Multigrid final : public Solver {
public:
    using Guess = HYPRE_Int (*)(HYPRE_StructSolver);

    Multigrid(const char *title, Guess zero_guess, Guess given_guess)
        : title_(title), zero_guess_(zero_guess), given_guess_(given_guess) {}

    Multigrid *as_multigrid() override { return this; }
    bool has_stand_in() const { return stand_in_ != nullptr; }
    // Takes the Solve of a Krylov solver that has it as its preconditioner.
    compact::Result solve_for(const Arguments &call, const compact::KrylovSettings &krylov,
                              Array<Real> &r, Shared<Copy> &layout);

private:
    class Call;

    HYPRE_Int set_up(const Arguments &call) override;
    HYPRE_Int solve(const Arguments &call) override;
    void finish(Call &call, const compact::Result &outcome);

    const char *title_;
    Guess zero_guess_;
    Guess given_guess_;
    Function real_set_up_ = nullptr;
    Shared<MatrixRecord> matrix_;
    Shared<Copy> copy_;
    Owned<compact::StandIn> stand_in_; // null if hypre has the work until the next Setup
    long long version_ = 0;
    long long assembled_changes_ = 0;
};

} // namespace hypre_ep::shim

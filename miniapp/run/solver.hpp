// SPDX-License-Identifier: Apache-2.0 OR MIT
// A Struct solver and its preconditioner, set up as Uintah does it.
#pragma once

#include "miniapp/input/parameters.hpp"

#include <HYPRE_struct_ls.h>
#include <memory>

namespace miniapp {

struct Convergence {
    int iterations = 0;
    double residual = 0;
    double cycle_seconds = 0; // in a loop that stands for the application's
};

class Solver {
public:
    Solver(MPI_Comm comm, const Parameters &parameters);

    void set_up(HYPRE_StructMatrix a, HYPRE_StructVector b, HYPRE_StructVector x) const;
    Convergence solve(HYPRE_StructMatrix a, HYPRE_StructVector b, HYPRE_StructVector x) const;

    // One of hypre's methods: its handle, and the calls that take it.
    struct HypreSolver {
        std::shared_ptr<hypre_StructSolver_struct> handle;
        HYPRE_PtrToStructSolverFcn set_up = nullptr;
        HYPRE_PtrToStructSolverFcn solve = nullptr;
        HYPRE_Int (*iterations)(HYPRE_StructSolver, HYPRE_Int *) = nullptr;
        HYPRE_Int (*residual)(HYPRE_StructSolver, HYPRE_Real *) = nullptr;
        mutable double seconds = 0;
    };

private:
    HypreSolver method_;
    HypreSolver preconditioner_; // destroyed first, as in Uintah
};

} // namespace miniapp

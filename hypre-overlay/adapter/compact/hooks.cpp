// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/hooks.h"

#include "ep/adapter/compact/level_pfmg.hpp"
#include "ep/adapter/compact/stand_in.hpp"
#include "ep/adapter/grid/matrix_state.hpp"
#include "ep/multigrid/choice.hpp"

using namespace hypre_ep;

HYPRE_Int hypre_EPCompactSetup(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A) {
    hypre_EPCompactDestroy(kind, solver);
    const OwnSolver own = OwnSolver::of(kind, solver);
    const char *obstacle =
        hypre_StructMatrixCompactIsSlow(A) != 0 ? "it has converged slowly on this matrix"
        : may_lack_ranks(A, own.tol) ? "with no tolerance, a rank that has no box may skip a Solve"
                                     : nullptr;
    Candidate<BufferedCycle> chosen = choose_replacement(view_of(A), obstacle, make_level_pfmg);
    if (chosen.obstacle != nullptr) {
        own.report_obstacle(A, chosen.obstacle);
    }
    if (chosen.cycle == nullptr) {
        return 0;
    }
    chosen.cycle->describe(own.name);
    own.stand_in = make<StandIn>(own, std::move(chosen.cycle), A).release();
    return 1;
}

HYPRE_Int hypre_EPCompactSolve(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A,
                               hypre_StructVector *b, hypre_StructVector *x) {
    auto *stand_in = static_cast<StandIn *>(OwnSolver::of(kind, solver).stand_in);
    if (stand_in == nullptr || !stand_in->solve({A, b, x})) {
        return 0;
    }
    if (!is_nested(A)) {
        MatrixState::of(A).fill_ghosts(x);
    }
    return 1;
}

void hypre_EPCompactDestroy(hypre_EPMultigrid kind, void *solver) {
    if (solver != nullptr) {
        const Owned<StandIn> owner(static_cast<StandIn *>(OwnSolver::of(kind, solver).stand_in));
    }
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/hooks.h"

#include "ep/adapter/compact/stand_in.hpp"
#include "ep/adapter/grid/matrix_state.hpp"

using namespace hypre_ep;
using compact::Result;

HYPRE_Int hypre_EPCompactSetup(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A) {
    hypre_EPCompactDestroy(kind, solver);
    const OwnSolver own = OwnSolver::of(kind, solver);
    Owned<StandIn> stand_in = make<StandIn>();
    if (StructCall call(own, {A, nullptr, nullptr}); !stand_in->set_up(call)) {
        return 0;
    }
    stand_in->matrix.update(A);
    own.stand_in = stand_in.release();
    return 1;
}

HYPRE_Int hypre_EPCompactSolve(hypre_EPMultigrid kind, void *solver, hypre_StructMatrix *A,
                               hypre_StructVector *b, hypre_StructVector *x) {
    const OwnSolver own = OwnSolver::of(kind, solver);
    if (own.stand_in == nullptr) {
        return 0;
    }
    StructCall call(own, {A, b, x});
    const Result result = StandIn::of(own)->solve(call);
    if (result.rest == Result::own_solve) {
        return 0;
    }
    own.num_iterations = result.iterations;
    hypre_StructResultBegin(&own.result, result.is_measured ? 1 : 0);
    own.result.rel_norm = static_cast<HYPRE_Real>(result.relative_norm);
    if (result.rest == Result::own_solve_from_x) {
        const HYPRE_Int zero_guess = std::exchange(own.zero_guess, 0);
        own.solve(own.data, A, b, x);
        own.zero_guess = zero_guess;
    } else if (result.rest == Result::clear_x) {
        hypre_StructVectorSetConstantValues(x, 0);
    } else {
        hypre_StructResultEnd(&own.result, own.num_iterations, own.max_iter, A, b, x);
    }
    if (!is_nested(A)) {
        MatrixState::of(A).fill_ghosts(x);
    }
    return 1;
}

void hypre_EPCompactDestroy(hypre_EPMultigrid kind, void *solver) {
    if (solver != nullptr) {
        const Owned<StandIn> stand_in(
            static_cast<StandIn *>(std::exchange(OwnSolver::of(kind, solver).stand_in, nullptr)));
    }
}

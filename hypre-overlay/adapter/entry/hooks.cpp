// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/entry/hooks.h"

#include "ep/adapter/entry/solver.hpp"
#include "ep/adapter/grid/copies.hpp"
#include "ep/adapter/grid/grid_state.hpp"
#include "ep/adapter/grid/matrix_state.hpp"
#include "ep/adapter/grid/refresh.h"
#include "ep/adapter/watch/description.hpp"
#include "ep/adapter/watch/source.hpp"
#include "ep/capture/watch.hpp"

namespace hypre_ep {
namespace {

__thread bool is_entering = false;

struct Call {
    HYPRE_Int run(void *matrix, void *rhs, void *solution) const {
        is_entering = true;
        return function(solver, matrix, rhs, solution);
    }

    hypre_EPCall function;
    hypre_EPMethod method;
    bool is_solve;
    void *solver;
    hypre_StructMatrix *a;
    hypre_StructVector *b;
    hypre_StructVector *x;
};

// A Krylov solver's preconditioner can then tell that it is one, whichever interface was called.
HYPRE_Int run_holding(const Call &call, const AnySolver &solver, hypre_StructMatrix *a,
                      hypre_StructVector *b, hypre_StructVector *x) {
    if (solver.set_up == nullptr) {
        return call.run(a, b, x);
    }
    hypre_EPRefreshMatrix(a);
    ++hypre_StructMatrixHolds(a);
    const HYPRE_Int result = call.run(a, b, x);
    --hypre_StructMatrixHolds(a);
    return result;
}

void update_shown(hypre_StructVector *residual) {
    if (residual != nullptr && residual->shown != nullptr) {
        split_values(hypre_StructVectorGrid(residual->shown), residual, residual->shown, nullptr);
    }
}

HYPRE_Int run_merged(const Call &call, const AnySolver &solver, hypre_StructGrid *grid) {
    hypre_StructGrid *boxes = hypre_StructMatrixGrid(call.a);
    MatrixState &state = MatrixState::of(call.a);
    // Inside a caller's own preconditioner, no raw write is looked for at each cycle.
    hypre_StructMatrix *a =
        state.merged_on(grid, !call.is_solve || hypre_StructMatrixHolds(call.a) == 0);
    hypre_StructVector *x = state.merged_x(grid, call.x);
    hypre_StructVector *b = call.b == nullptr  ? nullptr
                            : call.b == call.x ? x
                                               : state.merged_b(grid, call.b);
    if (call.is_solve) {
        merge_values(boxes, call.b, b);
        merge_values(boxes, call.x, x);
    }
    hypre_StructMatrixHolds(a) += hypre_StructMatrixHolds(call.a) > 0 ? 1 : 0;
    const HYPRE_Int result = run_holding(call, solver, a, b, x);
    hypre_StructMatrixHolds(a) -= hypre_StructMatrixHolds(call.a) > 0 ? 1 : 0;
    if (call.is_solve) {
        split_values(boxes, x, call.x, hypre_StructMatrixStencil(a));
        update_shown(solver.residual);
    }
    return result;
}

// Otherwise the solver refuses the system, or the vector is not read.
bool has_values(const Call &call) {
    const auto has = [](hypre_StructVector *vector) {
        return vector != nullptr && hypre_StructVectorDataSpace(vector) != nullptr;
    };
    return hypre_StructMatrixHasData(call.a) && has(call.x) && (!call.is_solve || has(call.b));
}

HYPRE_Int run(const Call &call) {
    const bool is_hybrid = call.method == hypre_EP_METHOD_HYBRID; // it sets up in its Solve
    if (call.solver == nullptr || call.a == nullptr || (is_hybrid && !call.is_solve)) {
        return call.run(call.a, call.b, call.x);
    }
    AnySolver solver(call.method, call.solver);
    if (!solver.is_struct || !has_values(call)) {
        return call.run(call.a, call.b, call.x);
    }
    if (GridState::is_merged(hypre_StructMatrixGrid(call.a))) {
        return run_holding(call, solver, call.a, call.b, call.x);
    }
    if (call.is_solve && solver.needs_new_set_up()) {
        solver.set_up(call.solver, call.a, call.b, call.x);
        solver = AnySolver(call.method, call.solver);
    }
    // A GMRES solver that has dropped its basis for a larger one also sets up in its Solve.
    const bool sets_up =
        !call.is_solve || is_hybrid || (solver.set_up != nullptr && solver.residual == nullptr);
    hypre_StructGrid *grid = sets_up ? solver.grid_for(call.a) : solver.merged_grid;
    return grid != nullptr ? run_merged(call, solver, grid)
                           : run_holding(call, solver, call.a, call.b, call.x);
}

HYPRE_Int run_watched(const Call &call) {
    const Description description(call.method, call.solver);
    if (!description.is_struct) {
        return run(call);
    }
    StructSource source(call.a, call.b, call.x);
    capture::Watch watch(hypre_StructMatrixComm(call.a), description,
                         call.is_solve ? &source : nullptr);
    const HYPRE_Int result = run(call);
    watch.finish(Description(call.method, call.solver));
    return result;
}

} // namespace
} // namespace hypre_ep

using namespace hypre_ep;

HYPRE_Int hypre_EPHasEntered() {
    return std::exchange(is_entering, false) ? 1 : 0;
}

HYPRE_Int hypre_EPRun(hypre_EPCall function, hypre_EPMethod method, HYPRE_Int is_solve,
                      void *solver, void *A, void *b, void *x) {
    const Call call{function,
                    method,
                    is_solve != 0,
                    solver,
                    static_cast<hypre_StructMatrix *>(A),
                    static_cast<hypre_StructVector *>(b),
                    static_cast<hypre_StructVector *>(x)};
    return capture::Watch::is_wanted() && solver != nullptr && A != nullptr ? run_watched(call)
                                                                            : run(call);
}

HYPRE_Int hypre_EPShowResidual(hypre_EPMethod method, void *solver, void **residual) {
    const AnySolver any(method, solver);
    if (any.merged_grid == nullptr) {
        return hypre_error_flag;
    }
    hypre_StructGrid *given = GridState::of(any.merged_grid)->given;
    if (any.residual->shown == nullptr && given != nullptr) {
        any.residual->shown = vector_on(given, any.residual).release();
        update_shown(any.residual);
    }
    *residual = any.residual->shown != nullptr ? any.residual->shown : any.residual;
    return hypre_error_flag;
}

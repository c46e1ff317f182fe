// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/pfmg/hooks.h"

#include "ep/adapter/cycle_log.hpp"
#include "ep/adapter/grid/matrix_state.hpp"
#include "ep/adapter/pfmg/solver.hpp"
#include "ep/fused/pfmg/choice.hpp"

using namespace hypre_ep;

bool PfmgSolver::refresh(hypre_StructMatrix *a, bool will_apply) {
    if (cycle == nullptr) {
        return false;
    }
    const char *obstacle = cycle->refresh(view_of(a), matrix.update(a), will_apply);
    if (obstacle != nullptr) {
        report_once(hypre_StructMatrixComm(a), "PFMG: stock cycle: %s", obstacle);
    }
    return obstacle == nullptr;
}

void hypre_EPPFMGSetup(void *pfmg_data, hypre_StructMatrix *A, hypre_StructVector *b,
                       hypre_StructVector *x) {
    auto &data = *static_cast<hypre_PFMGData *>(pfmg_data);
    hypre_EPPFMGDestroy(pfmg_data);
    data.fused = make<PfmgSolver>(data).release();
    PfmgSolver &solver = *PfmgSolver::of(pfmg_data);
    solver.stock.use(A, b, x);
    solver.cycle = choose_cycle(view_of(A), solver.stock, solver.iteration());
    if (solver.cycle == nullptr) {
        solver.stock.complete_set_up();
    } else {
        solver.matrix.update(A);
    }
}

void hypre_EPPFMGReadHierarchy(void *pfmg_data, const HYPRE_Real *jacobi_weights,
                               HYPRE_Int bottom_side) {
    PfmgSolver::of(pfmg_data)->stock.read_hierarchy(jacobi_weights, bottom_side);
}

HYPRE_Int hypre_EPPFMGSolve(void *pfmg_data, hypre_StructMatrix *A, hypre_StructVector *b,
                            hypre_StructVector *x) {
    PfmgSolver *solver = PfmgSolver::of(pfmg_data);
    if (solver == nullptr) {
        return 0;
    }
    solver->stock.use(A, b, x);
    if (!solver->refresh(A, false)) {
        solver->stock.complete_set_up();
        return 0;
    }

    hypre_PFMGData &data = solver->data;
    hypre_BeginTiming(data.time_index);
    Iteration iteration = solver->iteration();
    data.num_iterations = 0;
    const bool is_measured = data.max_iter > 0 && data.tol > 0;
    hypre_StructResultBegin(&data.result, is_measured ? 1 : 0);
    if (is_measured) {
        iteration.b_squared = hypre_StructInnerProd(b, b);
    }
    const bool b_is_zero = is_measured && iteration.b_squared == 0;
    if (b_is_zero && iteration.norms != nullptr) {
        data.norms[0] = data.rel_norms[0] = 0;
    }
    if (b_is_zero || (data.max_iter == 0 && iteration.zero_guess)) {
        hypre_StructVectorSetConstantValues(x, 0);
    } else if (data.max_iter > 0) {
        data.num_iterations = solver->cycle->iterate(view_of(b), view_of(x), iteration);
        print_cycles(data, A, data.num_iterations);
        hypre_StructResultEnd(&data.result, data.num_iterations, data.max_iter, A, b, x);
        if (!is_nested(A)) {
            MatrixState::of(A).fill_ghosts(x);
        }
    }
    hypre_EndTiming(data.time_index);
    return 1;
}

void hypre_EPPFMGDestroy(void *pfmg_data) {
    const Owned<PfmgSolver> owner(PfmgSolver::of(pfmg_data));
    static_cast<hypre_PFMGData *>(pfmg_data)->fused = nullptr;
}

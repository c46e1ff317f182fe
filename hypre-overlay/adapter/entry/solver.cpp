// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/entry/solver.hpp"

#include "ep/adapter/compact/stand_in.hpp"
#include "ep/adapter/grid/copies.hpp"
#include "ep/adapter/grid/grid_state.hpp"
#include "ep/adapter/krylov/own_solvers.hpp"
#include "pfmg.h"
#include "smg.h"
#include "sparse_msg.h"

namespace hypre_ep {
namespace {

hypre_StructMatrix *matrix_of(void *stand_in, hypre_StructMatrix **levels) {
    return stand_in != nullptr ? static_cast<StandIn *>(stand_in)->matrix.matrix()
           : levels != nullptr ? levels[0]
                               : nullptr;
}

} // namespace

void AnySolver::note_grid(hypre_StructGrid *grid) {
    merged_grid = GridState::is_merged(grid) ? grid : nullptr;
}

void AnySolver::note_matrix(hypre_StructMatrix *a) {
    if (a != nullptr) {
        note_grid(hypre_StructMatrixGrid(a));
    }
}

template <class Solve, class SetUp>
void AnySolver::read_preconditioner(Solve *solve, SetUp *function, void *data) {
    const auto is = [=](auto *own_solve, auto *own_set_up) {
        return is_same_function(solve, own_solve) && is_same_function(function, own_set_up);
    };
    const auto read = [=](hypre_EPMethod method) {
        solves_lines_ = method == hypre_EP_METHOD_SMG;
        inner_method_ = method;
        inner_ = data;
    };
    if (is(HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup)) {
        read(hypre_EP_METHOD_PFMG);
    } else if (is(HYPRE_StructSMGSolve, HYPRE_StructSMGSetup)) {
        read(hypre_EP_METHOD_SMG);
    } else if (is(HYPRE_StructSparseMSGSolve, HYPRE_StructSparseMSGSetup)) {
        read(hypre_EP_METHOD_SPARSE_MSG);
    } else if (is(HYPRE_StructJacobiSolve, HYPRE_StructJacobiSetup)) {
        read(hypre_EP_METHOD_JACOBI);
    } else {
        calls_back_ = solve != nullptr && !is(HYPRE_StructDiagScale, HYPRE_StructDiagScaleSetup) &&
                      !is(HYPRE_StructBlockILUSolve, HYPRE_StructBlockILUSetup) &&
                      !is(hypre_StructKrylovIdentity, hypre_StructKrylovIdentitySetup);
    }
}

template <class Data, class SetUp>
void AnySolver::read_krylov(void *data, SetUp *function) {
    const Data &krylov = *static_cast<Data *>(data);
    is_struct = is_same_function(krylov.functions->Matvec, hypre_StructKrylovMatvec);
    if (is_struct) {
        set_up = reinterpret_cast<hypre_EPCall>(function);
        residual = static_cast<hypre_StructVector *>(krylov.r);
        read_preconditioner(krylov.functions->precond, krylov.functions->precond_setup,
                            krylov.precond_data);
    }
}

AnySolver::AnySolver(hypre_EPMethod method, void *data) {
    switch (method) {
    case hypre_EP_METHOD_JACOBI:
        note_matrix(hypre_JacobiMatrix(data));
        break;
    case hypre_EP_METHOD_PFMG: {
        const auto &pfmg = *static_cast<hypre_PFMGData *>(data);
        note_matrix(matrix_of(pfmg.stand_in, pfmg.A_l));
        break;
    }
    case hypre_EP_METHOD_SMG: {
        const auto &smg = *static_cast<hypre_SMGData *>(data);
        note_matrix(matrix_of(smg.stand_in, smg.A_l));
        solves_lines_ = true;
        break;
    }
    case hypre_EP_METHOD_SPARSE_MSG: {
        const auto &msg = *static_cast<hypre_SparseMSGData *>(data);
        note_matrix(matrix_of(msg.stand_in, msg.A_array));
        break;
    }
    case hypre_EP_METHOD_CYC_RED:
        note_matrix(hypre_EPSMGMatrix(*hypre_CyclicReductionState(data)));
        solves_lines_ = true;
        break;
    case hypre_EP_METHOD_HYBRID: {
        const auto &hybrid = *static_cast<hypre_HybridData *>(data);
        solves_lines_ = hybrid.krylov_default != 0;
        if (hybrid.krylov_default == 0) {
            read_preconditioner(hybrid.krylov_precond_solve, hybrid.krylov_precond_setup,
                                hybrid.krylov_precond);
        }
        break;
    }
    case hypre_EP_METHOD_PCG:
        read_krylov<hypre_PCGData>(data, HYPRE_PCGSetup);
        break;
    case hypre_EP_METHOD_GMRES:
        read_krylov<hypre_GMRESData>(data, HYPRE_GMRESSetup);
        break;
    case hypre_EP_METHOD_FLEX_GMRES:
        read_krylov<hypre_FlexGMRESData>(data, HYPRE_FlexGMRESSetup);
        break;
    case hypre_EP_METHOD_LGMRES:
        read_krylov<hypre_LGMRESData>(data, HYPRE_LGMRESSetup);
        break;
    case hypre_EP_METHOD_BICGSTAB:
        read_krylov<hypre_BiCGSTABData>(data, HYPRE_BiCGSTABSetup);
        break;
    case hypre_EP_METHOD_CBCG: {
        const PreconditionedCbcg &cbcg = settings_of_cbcg(data);
        set_up = reinterpret_cast<hypre_EPCall>(HYPRE_StructCBCGSetup);
        residual = cbcg.work_vector;
        read_preconditioner(cbcg.precond, cbcg.precond_setup, cbcg.precond_solver);
        break;
    }
    }
    if (residual != nullptr) {
        note_grid(hypre_StructVectorGrid(residual));
    }
}

hypre_StructGrid *AnySolver::grid_for(hypre_StructMatrix *a) const {
    hypre_StructGrid *grid = hypre_StructMatrixGrid(a);
    const GridState *state = GridState::of(grid);
    if (state == nullptr || calls_back_ || !can_be_copied(a)) {
        return nullptr;
    }
    // SMG and cyclic reduction halve an odd period, so that a box overlaps its periodic image. What
    // they then compute depends on the boxes, and may converge far worse on merged ones.
    const Grid view = view_of(a).grid;
    const auto is_power_of_two = [](HYPRE_Int n) { return (n & (n - 1)) == 0; };
    const bool pays = solves_lines_ ? std::all_of(view.period, view.period + 3, is_power_of_two)
                                    : state->has_small_boxes;
    if (!pays && solves_lines_ && state->merged != nullptr) {
        report_once(hypre_StructMatrixComm(a),
                    "grid: this solver takes the boxes as given: a period is no power of two");
    }
    return pays ? state->merged.get() : nullptr;
}

bool AnySolver::needs_new_set_up() const {
    return merged_grid != nullptr &&
           (calls_back_ ||
            (inner_ != nullptr && AnySolver(inner_method_, inner_).merged_grid == nullptr));
}

} // namespace hypre_ep

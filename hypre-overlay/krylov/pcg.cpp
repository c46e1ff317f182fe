// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/krylov/forecast.hpp"
#include "ep/krylov/hooks.h"
#include "ep/krylov/product.hpp"
#include "ep/krylov/vector_passes.hpp"
#include "ep/multigrid/pfmg.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/phase.hpp"

using namespace hypre_ep;

namespace {

hypre_StructVector *vector(void *untyped) {
    return static_cast<hypre_StructVector *>(untyped);
}

// A typed look at one Solve, for one of its steps.
struct Solve {
    Solve(hypre_EPPCG *fused, const char *step)
        : phase(step), state(*fused), pcg(*static_cast<hypre_PCGData *>(fused->pcg_data)),
          matrix(static_cast<hypre_StructMatrix *>(fused->matrix)),
          cycle(static_cast<FusedPfmg *>(fused->cycle)), comm(hypre_StructMatrixComm(matrix)) {}

    // <r, r> waits for the next reduction.
    void note_residual(Real share) const {
        state.r_share = share;
        state.r_share_is_pending = 1;
    }

    void take_r_dot_r(HYPRE_Real total) const {
        state.earlier_r_dot_r = state.r_dot_r > 0 ? state.r_dot_r : total;
        state.r_dot_r = total;
        state.r_share_is_pending = 0;
    }

    void reduce_residual() const {
        take_r_dot_r(sum_over_ranks(static_cast<Real>(state.r_share), comm));
    }

    // Returns this rank's share of <r, z>. Single precision needs only the scale of r.
    Real precondition(hypre_StructVector *z) const {
        if (cycle != nullptr) {
            return cycle->precondition(vector(pcg.r), z, static_cast<Real>(state.r_dot_r));
        }
        pcg.functions->ClearVector(z);
        pcg.functions->precond(pcg.precond_data, matrix, pcg.r, z);
        return passes.inner_product(vector(pcg.r), z);
    }

    Phase phase;
    const VectorPasses &passes = device::in_use() ? device_passes : host_passes;
    hypre_EPPCG &state;
    hypre_PCGData &pcg;
    hypre_StructMatrix *matrix;
    FusedPfmg *cycle;
    MPI_Comm comm;
};

const char *obstacle_in(const hypre_PCGData &pcg, hypre_StructMatrix *matrix) {
    Shape shape;
    if (const char *obstacle = read_matrix(matrix, shape)) {
        return obstacle;
    }
    if (pcg.flex != 0) {
        return "it is flexible";
    }
    return pcg.recompute_residual_p != 0 ? "it recomputes the residual periodically" : nullptr;
}

} // namespace

void hypre_EPPCGBegin(hypre_EPPCG *fused, void *pcg_data, void *A) {
    *fused = {};
    const hypre_PCGData &pcg = *static_cast<hypre_PCGData *>(pcg_data);
    if (pcg.functions->Matvec != hypre_StructKrylovMatvec) {
        return;
    }
    auto *matrix = static_cast<hypre_StructMatrix *>(A);
    const MPI_Comm comm = hypre_StructMatrixComm(matrix);
    if (const char *obstacle = agree_on_obstacle(obstacle_in(pcg, matrix), comm)) {
        report_once(comm, "PCG: stock loop: %s", obstacle);
        return;
    }
    fused->pcg_data = pcg_data;
    fused->matrix = A;
    fused->cycle = FusedPfmg::as_preconditioner(
        reinterpret_cast<void (*)()>(pcg.functions->precond), pcg.precond_data, matrix);
    report_once(comm, "PCG: fused loop%s", fused->cycle != nullptr ? ", with the PFMG cycle" : "");
}

HYPRE_Int hypre_EPPCGResidual(hypre_EPPCG *fused, void *b, void *x) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG residual");
    hypre_FinalizeIndtComputations(start_ghosts(solve.pcg.matvec_data, vector(x)));
    solve.note_residual(
        solve.passes.residual_and_square(solve.matrix, vector(x), vector(b), vector(solve.pcg.r)));
    if (solve.cycle != nullptr && solve.cycle->is_single()) {
        solve.reduce_residual();
    }
    return 1;
}

HYPRE_Int hypre_EPPCGProduct(hypre_EPPCG *fused, HYPRE_Real *s_dot_p) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG product");
    hypre_StructVector *p = vector(solve.pcg.p);
    *s_dot_p = sum_over_ranks(solve.passes.product_and_dot(solve.matrix, p, vector(solve.pcg.s),
                                                           start_ghosts(solve.pcg.matvec_data, p)),
                              solve.comm);
    return 1;
}

HYPRE_Int hypre_EPPCGUpdate(hypre_EPPCG *fused, HYPRE_Real alpha, void *x) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG update");
    solve.note_residual(solve.passes.step_and_square(static_cast<Real>(alpha), vector(solve.pcg.p),
                                                     vector(solve.pcg.s), vector(x),
                                                     vector(solve.pcg.r)));
    return 1;
}

HYPRE_Int hypre_EPPCGPrecondition(hypre_EPPCG *fused, void *z, HYPRE_Real b_dot_b, HYPRE_Real eps,
                                  HYPRE_Real *r_dot_z) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG preconditioner");
    const hypre_PCGData &pcg = solve.pcg;
    // Stock preconditions the last residual too, and never uses the result.
    const bool may_skip = solve.cycle != nullptr && !solve.cycle->remembers() &&
                          pcg.two_norm != 0 && pcg.recompute_residual == 0 && pcg.rel_change == 0;
    if (may_skip && may_converge(fused->earlier_r_dot_r, fused->r_dot_r, eps * b_dot_b)) {
        solve.reduce_residual();
        if (fused->r_dot_r / b_dot_b < eps) {
            return 1;
        }
    }
    const HYPRE_Real shares[] = {static_cast<HYPRE_Real>(solve.precondition(vector(z))),
                                 fused->r_share};
    HYPRE_Real totals[2];
    sum_over_ranks(shares, totals, 2, solve.comm);
    *r_dot_z = totals[0];
    if (fused->r_share_is_pending != 0) {
        solve.take_r_dot_r(totals[1]);
    }
    return 1;
}

HYPRE_Int hypre_EPPCGDirection(hypre_EPPCG *fused, HYPRE_Real beta) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG direction");
    solve.passes.turn_direction(vector(solve.pcg.s), static_cast<Real>(beta), vector(solve.pcg.p));
    return 1;
}

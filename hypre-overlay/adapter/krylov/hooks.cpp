// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/krylov/hooks.h"

#include "ep/adapter/halo/matvec_exchange.hpp"
#include "ep/adapter/krylov/preconditioner.hpp"
#include "ep/kernels/obstacles.hpp"
#include "ep/krylov/pcg_steps.hpp"

using namespace hypre_ep;

namespace {

Vector vector(void *untyped) {
    return view_of(static_cast<hypre_StructVector *>(untyped));
}

HYPRE_PtrToStructSolverFcn preconditioner_of(const hypre_PCGData &pcg) {
    return reinterpret_cast<HYPRE_PtrToStructSolverFcn>(pcg.functions->precond);
}

// Calls `step(the steps, the solver)` if this Solve is fused.
template <class Step>
HYPRE_Int if_fused(hypre_EPPCG *fused, const Step &step) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const auto &pcg = *static_cast<hypre_PCGData *>(fused->pcg_data);
    auto *matrix = static_cast<hypre_StructMatrix *>(fused->matrix);
    const Matrix a = view_of(matrix);
    MatvecExchange ghosts(pcg.matvec_data);
    StructPreconditioner preconditioner(preconditioner_of(pcg), pcg.precond_data, matrix,
                                        static_cast<PfmgSolver *>(fused->cycle));
    PcgSteps steps(a, ghosts, preconditioner, fused->norms);
    step(steps, pcg);
    return 1;
}

const char *obstacle_in(const hypre_PCGData &pcg, hypre_StructMatrix *matrix) {
    if (const char *obstacle = obstacle_to_fusing(view_of(matrix))) {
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
    fused->cycle =
        StructPreconditioner::find_cycle(preconditioner_of(pcg), pcg.precond_data, matrix);
    report_once(comm, "PCG: fused loop%s", fused->cycle != nullptr ? ", with the PFMG cycle" : "");
}

HYPRE_Int hypre_EPPCGResidual(hypre_EPPCG *fused, void *b, void *x) {
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        steps.residual(vector(b), vector(x), vector(pcg.r));
    });
}

HYPRE_Int hypre_EPPCGProduct(hypre_EPPCG *fused, HYPRE_Real *s_dot_p) {
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        *s_dot_p = steps.product(vector(pcg.p), vector(pcg.s));
    });
}

HYPRE_Int hypre_EPPCGUpdate(hypre_EPPCG *fused, HYPRE_Real alpha, void *x) {
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        steps.update(static_cast<Real>(alpha), vector(pcg.p), vector(pcg.s), vector(x),
                     vector(pcg.r));
    });
}

HYPRE_Int hypre_EPPCGPrecondition(hypre_EPPCG *fused, void *z, HYPRE_Real b_dot_b, HYPRE_Real eps,
                                  HYPRE_Real *r_dot_z) {
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        // Stock preconditions the last residual too, and with these settings never uses the result.
        const bool may_end =
            pcg.two_norm != 0 && pcg.recompute_residual == 0 && pcg.rel_change == 0;
        steps.precondition(vector(pcg.r), vector(z), b_dot_b,
                           may_end ? std::optional(eps) : std::nullopt, *r_dot_z);
    });
}

HYPRE_Int hypre_EPPCGDirection(hypre_EPPCG *fused, HYPRE_Real beta) {
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        steps.update_direction(vector(pcg.s), static_cast<Real>(beta), vector(pcg.p));
    });
}

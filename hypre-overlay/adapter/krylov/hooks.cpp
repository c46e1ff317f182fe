// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/krylov/hooks.h"

#include "ep/adapter/halo/matvec_exchange.hpp"
#include "ep/adapter/krylov/preconditioner.hpp"
#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/krylov/pcg_steps.hpp"
#include "ep/grid/constant_rows.hpp"

using namespace hypre_ep;

namespace {

Vector vector(void *untyped) {
    return view_of(static_cast<hypre_StructVector *>(untyped));
}

HYPRE_PtrToStructSolverFcn preconditioner_of(const hypre_PCGData &pcg) {
    return reinterpret_cast<HYPRE_PtrToStructSolverFcn>(pcg.functions->precond);
}

hypre_StructMatrix *matrix_of(const hypre_EPPCG &fused) {
    return static_cast<hypre_StructMatrix *>(fused.matrix);
}

// Stock preconditions the last residual too, and with these settings never uses the result.
bool ignores_last_z(const hypre_PCGData &pcg) {
    return pcg.two_norm != 0 && pcg.recompute_residual == 0 && pcg.rel_change == 0;
}

PfmgCycle &cycle_of(const hypre_EPPCG &fused) {
    return *static_cast<PfmgSolver *>(fused.cycle)->cycle;
}

// The loop must read no vector between the steps, and all of an iteration must be the overlay's
// kernels.
DevicePcg *find_device_pcg(const hypre_EPPCG &fused) {
    const auto &pcg = *static_cast<hypre_PCGData *>(fused.pcg_data);
    HYPRE_Int ranks = 1;
    hypre_MPI_Comm_size(hypre_StructMatrixComm(matrix_of(fused)), &ranks);
    if (fused.cycle == nullptr || cycle_of(fused).queued_steps() == nullptr || ranks > 1 ||
        !settings().merge_copies || pcg.skip_break != 0 || pcg.rtol != 0 ||
        pcg.recompute_residual != 0 || pcg.rel_change != 0) {
        return nullptr;
    }
    return &static_cast<PfmgSolver *>(fused.cycle)->device_pcg;
}

const DevicePcg::Scalars &run_on_device(const hypre_EPPCG &fused,
                                        void (DevicePcg::*work)(const DevicePcg::System &)) {
    const auto &pcg = *static_cast<hypre_PCGData *>(fused.pcg_data);
    auto &on_device = *static_cast<DevicePcg *>(fused.device_pcg);
    MatvecExchange ghosts(pcg.matvec_data);
    (on_device.*work)({view_of(matrix_of(fused)), ghosts, *cycle_of(fused).queued_steps(),
                       vector(fused.x), vector(pcg.r), vector(pcg.p), vector(pcg.s)});
    return on_device.scalars;
}

// The later hooks only hand its results to the loop. If it is likely to be the last, the new
// direction waits until that is known. Returns <s, p>.
Real iterate_on_device(hypre_EPPCG &fused) {
    hypre_EPPCGNorms &norms = fused.norms;
    if (std::exchange(fused.device_has_begun, 1) == 0) {
        static_cast<DevicePcg *>(fused.device_pcg)
            ->begin(static_cast<Real>(fused.r_dot_z), static_cast<Real>(norms.r_dot_r));
    }
    const bool may_end = ignores_last_z(*static_cast<hypre_PCGData *>(fused.pcg_data)) &&
                         may_converge(norms.earlier_r_dot_r, norms.r_dot_r, fused.limit);
    fused.direction_is_due = may_end ? 1 : 0;
    const DevicePcg::Scalars &scalars =
        run_on_device(fused, may_end ? &DevicePcg::step : &DevicePcg::iterate);
    norms.earlier_r_dot_r = std::exchange(norms.r_dot_r, scalars.r_dot_r);
    return scalars.s_dot_p;
}

// Calls `step(the steps, the solver)` if this Solve is fused.
template <class Step>
HYPRE_Int if_fused(hypre_EPPCG *fused, const Step &step) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const auto &pcg = *static_cast<hypre_PCGData *>(fused->pcg_data);
    auto *matrix = static_cast<hypre_StructMatrix *>(fused->matrix);
    ConstantRows rows;
    const Matrix a = rows.expand(view_of(matrix));
    MatvecExchange ghosts(pcg.matvec_data, a.is_constant);
    StructPreconditioner preconditioner(preconditioner_of(pcg), pcg.precond_data, matrix,
                                        static_cast<PfmgSolver *>(fused->cycle));
    PcgSteps steps(a, ghosts, preconditioner, fused->norms);
    step(steps, pcg);
    return 1;
}

const char *obstacle_in(const hypre_PCGData &pcg, hypre_StructMatrix *matrix) {
    if (const char *obstacle = obstacle_to_fusing(view_of(matrix), Constants::taken)) {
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
    fused->device_pcg = find_device_pcg(*fused);
    report_once(comm, "PCG: fused loop%s", fused->cycle != nullptr ? ", with the PFMG cycle" : "");
}

HYPRE_Int hypre_EPPCGResidual(hypre_EPPCG *fused, void *b, void *x) {
    fused->x = x;
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        steps.residual(vector(b), vector(x), vector(pcg.r));
    });
}

HYPRE_Int hypre_EPPCGProduct(hypre_EPPCG *fused, HYPRE_Real *s_dot_p) {
    if (fused->device_pcg != nullptr) {
        *s_dot_p = iterate_on_device(*fused);
        return 1;
    }
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        *s_dot_p = steps.product(vector(pcg.p), vector(pcg.s));
    });
}

HYPRE_Int hypre_EPPCGUpdate(hypre_EPPCG *fused, HYPRE_Real alpha, void *x) {
    ++fused->iterations;
    if (fused->device_has_begun != 0) {
        return 1;
    }
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        steps.update(static_cast<Real>(alpha), vector(pcg.p), vector(pcg.s), vector(x),
                     vector(pcg.r));
    });
}

HYPRE_Int hypre_EPPCGPrecondition(hypre_EPPCG *fused, void *z, HYPRE_Real b_dot_b, HYPRE_Real eps,
                                  HYPRE_Real *r_dot_z) {
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        if (fused->device_has_begun == 0) {
            steps.precondition(vector(pcg.r), vector(z), b_dot_b,
                               ignores_last_z(pcg) && fused->iterations > 0 ? std::optional(eps)
                                                                            : std::nullopt,
                               *r_dot_z);
        } else if (fused->direction_is_due == 0) {
            *r_dot_z = static_cast<DevicePcg *>(fused->device_pcg)->scalars.r_dot_z;
        } else if (!(fused->norms.r_dot_r / b_dot_b < eps)) {
            *r_dot_z = run_on_device(*fused, &DevicePcg::find_direction).r_dot_z;
        }
        fused->r_dot_z = *r_dot_z;
        fused->limit = eps * b_dot_b;
    });
}

HYPRE_Int hypre_EPPCGDirection(hypre_EPPCG *fused, HYPRE_Real beta) {
    if (fused->device_has_begun != 0) {
        return 1;
    }
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        steps.update_direction(vector(pcg.s), static_cast<Real>(beta), vector(pcg.p));
    });
}

HYPRE_Int hypre_EPPCGTrueResidual(hypre_EPPCG *fused, void *b, void *x, HYPRE_Real *r_dot_r) {
    return if_fused(fused, [=](PcgSteps &steps, const hypre_PCGData &pcg) {
        *r_dot_r = steps.true_residual(vector(b), vector(x), vector(pcg.r));
    });
}

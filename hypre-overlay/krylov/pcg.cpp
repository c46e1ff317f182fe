// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/krylov/hooks.h"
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

    void refresh_ghosts(void *x) const {
        hypre_CommHandle *handle = nullptr;
        hypre_InitializeIndtComputations(hypre_StructMatvecComputePkg(pcg.matvec_data),
                                         hypre_StructVectorData(vector(x)), &handle);
        hypre_FinalizeIndtComputations(handle);
    }

    void note_residual(Real share) const {
        if (pcg.two_norm != 0 || (cycle != nullptr && cycle->is_single())) {
            state.r_dot_r = sum_over_ranks(share, comm);
        }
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

FusedPfmg *cycle_of(const hypre_PCGData &pcg, hypre_StructMatrix *matrix) {
    using AnyFunction = void (*)();
    if (reinterpret_cast<AnyFunction>(pcg.functions->precond) !=
        reinterpret_cast<AnyFunction>(HYPRE_StructPFMGSolve)) {
        return nullptr;
    }
    FusedPfmg *fused = FusedPfmg::of(*static_cast<hypre_PFMGData *>(pcg.precond_data));
    return fused != nullptr && fused->is_one_cycle() && fused->prepare(matrix) ? fused : nullptr;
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
    *fused = {pcg_data, A, cycle_of(pcg, matrix), 0};
    report_once(comm, "PCG: fused loop%s", fused->cycle != nullptr ? ", with the PFMG cycle" : "");
}

HYPRE_Int hypre_EPPCGResidual(hypre_EPPCG *fused, void *b, void *x) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG residual");
    solve.refresh_ghosts(x);
    solve.note_residual(
        solve.passes.residual_and_square(solve.matrix, vector(x), vector(b), vector(solve.pcg.r)));
    return 1;
}

HYPRE_Int hypre_EPPCGProduct(hypre_EPPCG *fused, HYPRE_Real *s_dot_p) {
    if (fused->pcg_data == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG product");
    solve.refresh_ghosts(solve.pcg.p);
    *s_dot_p = sum_over_ranks(
        solve.passes.product_and_dot(solve.matrix, vector(solve.pcg.p), vector(solve.pcg.s)),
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
    if (fused->cycle == nullptr) {
        return 0;
    }
    const Solve solve(fused, "PCG preconditioner");
    const hypre_PCGData &pcg = solve.pcg;
    // Stock preconditions the last residual too, and never uses the result.
    const bool ends = pcg.two_norm != 0 && fused->r_dot_r / b_dot_b < eps &&
                      pcg.recompute_residual == 0 && pcg.rel_change == 0;
    if (!ends || solve.cycle->remembers()) {
        *r_dot_z = sum_over_ranks(
            solve.cycle->precondition(vector(pcg.r), vector(z), static_cast<Real>(fused->r_dot_r)),
            solve.comm);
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

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/krylov/nonsymmetric.h"

#include "ep/adapter/halo/matvec_exchange.hpp"
#include "ep/adapter/krylov/preconditioner.hpp"
#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/krylov/nonsymmetric_steps.hpp"
#include "ep/grid/constant_rows.hpp"

using namespace hypre_ep;

namespace {

Vector vector(void *untyped) {
    return view_of(static_cast<hypre_StructVector *>(untyped));
}

HYPRE_PtrToStructSolverFcn preconditioner_of(const hypre_EPKrylov &fused) {
    return reinterpret_cast<HYPRE_PtrToStructSolverFcn>(fused.precond);
}

template <class Solver>
void begin(hypre_EPKrylov &fused, const char *name, const Solver &solver, void *untyped_matrix) {
    fused = {};
    if (solver.functions->Matvec != hypre_StructKrylovMatvec) {
        return;
    }
    auto *matrix = static_cast<hypre_StructMatrix *>(untyped_matrix);
    const MPI_Comm comm = hypre_StructMatrixComm(matrix);
    if (const char *obstacle = agree_on_host_obstacle(view_of(matrix))) {
        report_once(comm, "%s: stock loop: %s", name, obstacle);
        return;
    }
    fused.matrix = matrix;
    fused.matvec_data = solver.matvec_data;
    fused.precond = solver.functions->precond;
    fused.precond_data = solver.precond_data;
    PfmgSolver *found =
        StructPreconditioner::find_cycle(preconditioner_of(fused), fused.precond_data, matrix);
    fused.cycle = found;
    const bool is_compact =
        StandIn::is_at_work_behind(preconditioner_of(fused), fused.precond_data);
    fused.is_rounded = is_compact || (found != nullptr && found->cycle->needs_rhs_norm()) ? 1 : 0;
    report_once(comm, "%s: fused loop%s", name, found != nullptr ? ", with the PFMG cycle" : "");
}

// Returns `work(the steps)`.
template <class Work>
auto with_steps(const hypre_EPKrylov *fused, const Work &work) {
    auto *matrix = static_cast<hypre_StructMatrix *>(fused->matrix);
    ConstantRows rows;
    const Matrix a = rows.expand(view_of(matrix));
    MatvecExchange ghosts(fused->matvec_data, a.is_constant);
    StructPreconditioner preconditioner(preconditioner_of(*fused), fused->precond_data, matrix,
                                        static_cast<PfmgSolver *>(fused->cycle));
    NonsymmetricSteps steps(a, ghosts, preconditioner);
    return work(steps);
}

const hypre_GMRESData &as_gmres(void *untyped) {
    return *static_cast<hypre_GMRESData *>(untyped);
}

const hypre_BiCGSTABData &as_bicgstab(void *untyped) {
    return *static_cast<hypre_BiCGSTABData *>(untyped);
}

} // namespace

void hypre_EPGMRESBegin(hypre_EPKrylov *fused, void *gmres_data, void *A) {
    begin(*fused, "GMRES", as_gmres(gmres_data), A);
}

void hypre_EPBiCGSTABBegin(hypre_EPKrylov *fused, void *bicgstab_data, void *A) {
    begin(*fused, "BiCGSTAB", as_bicgstab(bicgstab_data), A);
}

// A caller's own function may change the preconditioner between iterations.
void hypre_EPFlexGMRESBegin(hypre_EPKrylov *fused, void *flexgmres_data, void *A) {
    const auto &solver = *static_cast<hypre_FlexGMRESData *>(flexgmres_data);
    *fused = {};
    if (solver.functions->modify_pc == hypre_FlexGMRESModifyPCDefault) {
        begin(*fused, "FlexGMRES", solver, A);
    }
}

// It needs a linear M, which is what a cycle gives when it is called through its function.
void hypre_EPLGMRESBegin(hypre_EPKrylov *fused, void *lgmres_data, void *A) {
    begin(*fused, "LGMRES", *static_cast<hypre_LGMRESData *>(lgmres_data), A);
    if (fused->is_rounded != 0) {
        fused->cycle = nullptr;
    }
}

void hypre_EPKrylovExpand(hypre_EPKrylov *fused, void **p, HYPRE_Int i, void *z, HYPRE_Real **hh) {
    Array<Vector> basis;
    for (HYPRE_Int j = 0; j <= i; ++j) {
        basis.push_back(vector(p[j]));
    }
    Array<Real> column(i + 1);
    with_steps(fused, [&](NonsymmetricSteps &steps) {
        steps.precondition(basis[i - 1], 1, vector(z));
        steps.expand(vector(z), basis.data(), i, column.data());
    });
    for (HYPRE_Int j = 0; j <= i; ++j) {
        hh[j][i - 1] = column[j];
    }
}

void hypre_EPKrylovCombine(void **p, HYPRE_Int count, const HYPRE_Real *y, void *out) {
    Array<Term> terms;
    for (HYPRE_Int j = 0; j < count; ++j) {
        terms.push_back({static_cast<Real>(y[j]), vector(p[j])});
    }
    combine({terms.begin(), terms.end()}, vector(out));
}

HYPRE_Real hypre_EPKrylovResidual(hypre_EPKrylov *fused, void *b, void *x, void *r) {
    return with_steps(fused, [=](NonsymmetricSteps &steps) {
        return steps.residual(vector(b), vector(x), vector(r));
    });
}

// M of a sum is the sum of the Ms only up to M's rounding. So each M p[j] of a rounded M is kept,
// as in flexible GMRES.
void hypre_EPGMRESExpand(hypre_EPKrylov *fused, void *gmres_data, HYPRE_Int i, HYPRE_Real **hh) {
    const hypre_GMRESData &gmres = as_gmres(gmres_data);
    if (fused->is_rounded != 0 && fused->preconditioned == nullptr) {
        Owned<Workspace> kept = make<Workspace>();
        kept->allocate(static_cast<hypre_StructVector *>(gmres.r), gmres.k_dim);
        fused->preconditioned = kept.release();
    }
    const auto *kept = static_cast<Workspace *>(fused->preconditioned);
    hypre_EPKrylovExpand(fused, gmres.p, i,
                         kept != nullptr ? kept->vectors()[i - 1].handle : gmres.r, hh);
}

void hypre_EPGMRESUpdate(hypre_EPKrylov *fused, void *gmres_data, HYPRE_Int i, const HYPRE_Real *y,
                         void *x) {
    const hypre_GMRESData &gmres = as_gmres(gmres_data);
    Array<Term> terms;
    terms.push_back({1, vector(x)});
    if (const auto *kept = static_cast<Workspace *>(fused->preconditioned)) {
        for (HYPRE_Int j = 0; j < i; ++j) {
            terms.push_back({static_cast<Real>(y[j]), kept->vectors()[j]});
        }
    } else {
        hypre_EPKrylovCombine(gmres.p, i, y, gmres.w);
        with_steps(fused, [&](NonsymmetricSteps &steps) {
            steps.precondition(vector(gmres.w), 0, vector(gmres.r));
        });
        terms.push_back({1, vector(gmres.r)});
    }
    combine({terms.begin(), terms.end()}, vector(x));
}

void hypre_EPGMRESEnd(hypre_EPKrylov *fused) {
    const Owned<Workspace> owner(
        static_cast<Workspace *>(std::exchange(fused->preconditioned, nullptr)));
}

HYPRE_Real hypre_EPBiCGSTABExpand(hypre_EPKrylov *fused, void *bicgstab_data, HYPRE_Real r_norm) {
    const hypre_BiCGSTABData &data = as_bicgstab(bicgstab_data);
    return with_steps(fused, [&](NonsymmetricSteps &steps) {
        steps.precondition(vector(data.p), static_cast<Real>(r_norm * r_norm), vector(data.v));
        return steps.product(vector(data.v), vector(data.q), vector(data.r0)).first;
    });
}

void hypre_EPBiCGSTABHalfStep(hypre_EPKrylov *fused, void *bicgstab_data, HYPRE_Real alpha,
                              HYPRE_Real r_norm, void *x, HYPRE_Real *r_dot_s,
                              HYPRE_Real *s_dot_s) {
    const hypre_BiCGSTABData &data = as_bicgstab(bicgstab_data);
    const Vector r = vector(data.r);
    const Vector v = vector(data.v);
    host_passes.step_and_square(static_cast<Real>(alpha), v, vector(data.q), vector(x), r);
    const SumPair products = with_steps(fused, [&](NonsymmetricSteps &steps) {
        steps.precondition(r, static_cast<Real>(r_norm * r_norm), v);
        return steps.product(v, vector(data.s), r);
    });
    *r_dot_s = products.first;
    *s_dot_s = products.second;
}

HYPRE_Real hypre_EPBiCGSTABStep(hypre_EPKrylov *fused, void *bicgstab_data, HYPRE_Real gamma,
                                void *x, HYPRE_Real *r0_dot_r) {
    const hypre_BiCGSTABData &data = as_bicgstab(bicgstab_data);
    const SumPair products = with_steps(fused, [&](NonsymmetricSteps &steps) {
        return steps.step(static_cast<Real>(gamma), vector(data.v), vector(data.s), vector(x),
                          vector(data.r), vector(data.r0));
    });
    *r0_dot_r = products.second;
    return std::sqrt(products.first);
}

void hypre_EPBiCGSTABDirection(void *bicgstab_data, HYPRE_Real factor, HYPRE_Real gamma) {
    const hypre_BiCGSTABData &data = as_bicgstab(bicgstab_data);
    const Term terms[] = {{static_cast<Real>(factor), vector(data.p)},
                          {static_cast<Real>(-factor * gamma), vector(data.q)},
                          {1, vector(data.r)}};
    combine({terms, terms + 3}, vector(data.p));
}

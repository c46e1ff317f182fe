// SPDX-License-Identifier: Apache-2.0 OR MIT
// The HYPRE_StructCBCG calls.
#include "ep/adapter/entry/hooks.h"
#include "ep/adapter/grid/refresh.h"
#include "ep/adapter/halo/matvec_exchange.hpp"
#include "ep/adapter/krylov/own_solvers.hpp"
#include "ep/adapter/krylov/preconditioner.hpp"
#include "ep/adapter/workspace.hpp"
#include "ep/fused/kernels/device/vector_passes.hpp"
#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/kernels/product.hpp"

using namespace hypre_ep;

namespace {

class StructOperator final : public LinearOperator {
public:
    StructOperator(hypre_StructMatrix *a, void *matvec)
        : a_(a), view_(view_of(a)), matvec_(matvec) {}

    void multiply(const Vector &in, const Vector &out) override {
        MatvecExchange ghosts(matvec_);
        const bool is_fused = obstacle_to_fusing(view_) == nullptr;
        if (is_fused && device::in_use()) {
            device::product_and_dot(view_, in, out, ghosts, nullptr);
        } else if (is_fused) {
            product_and_dot(view_, in, out, ghosts);
        } else {
            hypre_StructMatvecCompute(matvec_, 1, a_, object_of(in), 0, object_of(out));
        }
    }

private:
    hypre_StructMatrix *a_;
    Matrix view_;
    void *matvec_;
};

struct CbcgSolver : PreconditionedCbcg {
    void set_up_for(hypre_StructMatrix *a, hypre_StructVector *x) {
        discard_set_up();
        if (hypre_StructRefuseSystem(a, nullptr, x) != 0) {
            return;
        }
        if (!values_can_fuse || hypre_StructMatrixNDim(a) > 3 || !is_in_reach(view_of(a))) {
            raise_error("CBCG needs float or double values on the host or under plain CUDA, in at "
                        "most three dimensions");
            return;
        }
        workspace.allocate(x, vectors_needed());
        const Vector *vectors = workspace.vectors();
        work_vector = object_of(vectors[0]);
        matvec.reset(hypre_StructMatvecCreate());
        hypre_StructMatvecSetup(matvec.get(), a, object_of(vectors[0]));
        if (precond_setup != nullptr) {
            precond_setup(precond_solver, a, object_of(vectors[1]), object_of(vectors[0]));
        }
        with_system(a, [=](const System &system) { set_up(system, vectors); });
    }

    template <class Work>
    void with_system(hypre_StructMatrix *a, const Work &work) {
        StructOperator matrix(a, matvec.get());
        StructPreconditioner preconditioner(
            precond, precond_solver, a,
            StructPreconditioner::find_cycle(precond, precond_solver, a));
        work({hypre_StructMatrixComm(a), &matrix, precond != nullptr ? &preconditioner : nullptr});
    }

    Workspace workspace;
    std::unique_ptr<void, HYPRE_Int (*)(void *)> matvec{nullptr, hypre_StructMatvecDestroy};
};

CbcgSolver &cbcg(HYPRE_StructSolver solver) {
    return *reinterpret_cast<CbcgSolver *>(solver);
}

template <class Field, class Value>
HYPRE_Int set_at_least_zero(const char *setter, Field &field, Value value) {
    if (!(value >= 0)) {
        return raise_argument_error(2, "%s takes a value of at least 0", setter);
    }
    field = value;
    return hypre_error_flag;
}

} // namespace

const PreconditionedCbcg &hypre_ep::settings_of_cbcg(void *solver) {
    return *static_cast<CbcgSolver *>(solver);
}

// Like hypre's other Krylov solvers, it communicates where the matrix does.
HYPRE_Int HYPRE_StructCBCGCreate(MPI_Comm /*comm*/, HYPRE_StructSolver *solver) {
    *solver = reinterpret_cast<HYPRE_StructSolver>(make<CbcgSolver>().release());
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGDestroy(HYPRE_StructSolver solver) {
    const Owned<CbcgSolver> owner(reinterpret_cast<CbcgSolver *>(solver));
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGSetup(HYPRE_StructSolver solver, HYPRE_StructMatrix A,
                                HYPRE_StructVector b, HYPRE_StructVector x) {
    hypre_EPEnter(HYPRE_StructCBCGSetup, hypre_EP_METHOD_CBCG, 0, solver, A, b, x);
    hypre_EPHoldMatrix(A);
    cbcg(solver).set_up_for(A, x);
    return hypre_EPReleaseMatrix(A, __func__);
}

HYPRE_Int HYPRE_StructCBCGSolve(HYPRE_StructSolver solver, HYPRE_StructMatrix A,
                                HYPRE_StructVector b, HYPRE_StructVector x) {
    hypre_EPEnter(HYPRE_StructCBCGSolve, hypre_EP_METHOD_CBCG, 1, solver, A, b, x);
    if (hypre_StructKrylovRefuse(A, b, x, &cbcg(solver).iterations,
                                 &cbcg(solver).relative_residual) != 0) {
        return hypre_error_flag;
    }
    hypre_EPHoldMatrix(A);
    cbcg(solver).with_system(
        A, [=](const Cbcg::System &system) { cbcg(solver).solve(system, view_of(b), view_of(x)); });
    return hypre_EPReleaseMatrix(A, __func__);
}

HYPRE_Int HYPRE_StructCBCGSetTol(HYPRE_StructSolver solver, HYPRE_Real tol) {
    return set_at_least_zero(__func__, cbcg(solver).tolerance, tol);
}

HYPRE_Int HYPRE_StructCBCGSetAbsoluteTol(HYPRE_StructSolver solver, HYPRE_Real tol) {
    return set_at_least_zero(__func__, cbcg(solver).absolute_tolerance, tol);
}

HYPRE_Int HYPRE_StructCBCGSetMaxIter(HYPRE_StructSolver solver, HYPRE_Int max_iter) {
    return set_at_least_zero(__func__, cbcg(solver).max_iterations, max_iter);
}

HYPRE_Int HYPRE_StructCBCGSetNumSteps(HYPRE_StructSolver solver, HYPRE_Int num_steps) {
    if (num_steps < 1 || num_steps > max_columns) {
        return raise_argument_error(2, "%s takes 1 to %d, not %lld", __func__, max_columns,
                                    wide(num_steps));
    }
    cbcg(solver).steps = static_cast<int>(num_steps);
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGSetPrecond(HYPRE_StructSolver solver, HYPRE_PtrToStructSolverFcn precond,
                                     HYPRE_PtrToStructSolverFcn precond_setup,
                                     HYPRE_StructSolver precond_solver) {
    cbcg(solver).precond = precond;
    cbcg(solver).precond_setup = precond_setup;
    cbcg(solver).precond_solver = precond_solver;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGSetLogging(HYPRE_StructSolver solver, HYPRE_Int logging) {
    cbcg(solver).logging = logging;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGSetPrintLevel(HYPRE_StructSolver solver, HYPRE_Int level) {
    cbcg(solver).print_level = level;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGGetNumIterations(HYPRE_StructSolver solver, HYPRE_Int *num_iterations) {
    *num_iterations = cbcg(solver).iterations;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGGetFinalRelativeResidualNorm(HYPRE_StructSolver solver,
                                                       HYPRE_Real *norm) {
    *norm = cbcg(solver).relative_residual;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGGetLogSize(HYPRE_StructSolver solver, HYPRE_Int *size) {
    *size = static_cast<HYPRE_Int>(cbcg(solver).log.size());
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGGetLogEntry(HYPRE_StructSolver solver, HYPRE_Int index,
                                      HYPRE_Int *iteration, HYPRE_Real *norm) {
    const auto &log = cbcg(solver).log;
    if (index < 0 || index >= wide(log.size())) {
        return raise_argument_error(2, "%s: index %lld is out of range; the log has %zu entries",
                                    __func__, wide(index), log.size());
    }
    *iteration = log[index].iteration;
    *norm = log[index].relative_residual;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructCBCGGetMaxEigenvalue(HYPRE_StructSolver solver, HYPRE_Real *eigenvalue) {
    *eigenvalue = cbcg(solver).largest_eigenvalue;
    return hypre_error_flag;
}

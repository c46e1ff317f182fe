// SPDX-License-Identifier: Apache-2.0 OR MIT
// The HYPRE_StructBlockILU calls.
#include "ep/krylov/block_ilu.hpp"

#include "ep/adapter/krylov/own_solvers.hpp"
#include "ep/adapter/views.hpp"
#include "ep/fused/kernels/obstacles.hpp"
#include "ep/runtime/phase.hpp"

using namespace hypre_ep;

namespace {

struct IluSolver {
    // Returns false, with the error flag up, for a matrix that it cannot take.
    bool refresh(hypre_StructMatrix *a) {
        if (!factored.update(a)) {
            return true;
        }
        if (!hypre_StructMatrixHasData(a)) {
            factored = {};
            raise_error("BlockILU: the matrix's Initialize has failed or was not called");
            return false;
        }
        const Matrix matrix = view_of(a);
        if (!values_can_fuse || matrix.is_constant || !is_in_reach(matrix) ||
            !matrix.stencil.is_near()) {
            factored = {};
            raise_error("BlockILU needs variable float or double coefficients on the host or under "
                        "plain CUDA, and a stencil of a centre with some of its 26 neighbours");
            return false;
        }
        factors.factor(matrix);
        return true;
    }

    BlockIlu factors;
    MatrixVersion factored;
};

// As other solvers do, unless one of them is the caller.
HYPRE_Int finish_call(hypre_StructMatrix *a) {
    if (device::in_use() && hypre_StructMatrixHolds(a) == 0) {
        device::wait();
    }
    return hypre_error_flag;
}

IluSolver &ilu(HYPRE_StructSolver solver) {
    return *reinterpret_cast<IluSolver *>(solver);
}

} // namespace

const HYPRE_Int *hypre_ep::tile_of_block_ilu(void *solver) {
    return static_cast<IluSolver *>(solver)->factors.tile_size;
}

HYPRE_Int HYPRE_StructBlockILUCreate(MPI_Comm /*comm*/, HYPRE_StructSolver *solver) {
    *solver = reinterpret_cast<HYPRE_StructSolver>(make<IluSolver>().release());
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructBlockILUDestroy(HYPRE_StructSolver solver) {
    const Owned<IluSolver> owner(reinterpret_cast<IluSolver *>(solver));
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructBlockILUSetTileSize(HYPRE_StructSolver solver, HYPRE_Int ndim,
                                          HYPRE_Int *size) {
    if (ndim < 1 || ndim > 3) {
        return raise_argument_error(2, "%s takes 1 to 3 sizes, not %lld", __func__, wide(ndim));
    }
    if (size == nullptr || *std::min_element(size, size + ndim) < 1) {
        return raise_argument_error(3, "%s takes sizes of at least 1", __func__);
    }
    std::copy_n(size, ndim, ilu(solver).factors.tile_size);
    ilu(solver).factored = {};
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructBlockILUSetup(HYPRE_StructSolver solver, HYPRE_StructMatrix A,
                                    HYPRE_StructVector /*b*/, HYPRE_StructVector /*x*/) {
    ilu(solver).factored = {};
    ilu(solver).refresh(A);
    return finish_call(A);
}

HYPRE_Int HYPRE_StructBlockILUSolve(HYPRE_StructSolver solver, HYPRE_StructMatrix A,
                                    HYPRE_StructVector b, HYPRE_StructVector x) {
    const Phase phase("Block ILU");
    if (ilu(solver).refresh(A)) {
        ilu(solver).factors.solve(view_of(b), view_of(x));
    }
    return finish_call(A);
}

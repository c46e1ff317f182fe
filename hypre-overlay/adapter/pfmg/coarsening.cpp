// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/kernels/coarsening.hpp"

#include "_hypre_struct_ls.h"
#include "ep/adapter/pfmg/hooks.h"
#include "ep/adapter/views.hpp"
#include "ep/kernels/obstacles.hpp"

using namespace hypre_ep;

namespace {

// Stock chooses the coarse stencil by the number of entries alone.
bool has_usual_shape(const Stencil &stencil, HYPRE_Int ndim) {
    return stencil.is_star() ? stencil.count == 2 * ndim
           : ndim == 2       ? stencil.entries == 9
                             : stencil.entries == 19 || stencil.entries == 27;
}

} // namespace

// Its messages are stock's, so each rank decides for itself.
HYPRE_Int hypre_EPPFMGCoarsen(hypre_StructMatrix *A, HYPRE_Int cdir, hypre_Index cindex,
                              hypre_Index findex, hypre_Index stride, HYPRE_Int rap_type,
                              hypre_StructMatrix *P, hypre_StructMatrix *Ac) {
    const Matrix a = view_of(A);
    const HYPRE_Int ndim = hypre_StructStencilNDim(hypre_StructMatrixStencil(A));
    if (device::in_use() || obstacle_to_fusing(a) != nullptr || ndim < 2 ||
        !has_usual_shape(a.stencil, ndim)) {
        return 0;
    }
    const Matrix weights = view_of(P);
    const auto fine_box = [&](HYPRE_Int box) {
        return FineBox{a.stencil, a[box], static_cast<int>(cdir), weights[box].of(0),
                       weights[box].of(1)};
    };
    for_each_box(weights.grid.boxes,
                 [&](HYPRE_Int box, const Region &cells) { find_weights(fine_box(box), cells); });
    hypre_StructInterpAssemble(A, P, 0, cdir, findex, stride);

    if (rap_type != 0) {
        hypre_PFMGSetupRAPOp(P, A, P, cdir, cindex, stride, rap_type, Ac);
        return 1;
    }
    const Matrix coarse = view_of(Ac);
    const HYPRE_Int *fine_ids = hypre_StructGridIDs(hypre_StructMatrixGrid(A));
    HYPRE_Int finer = 0;
    for_each_box(coarse.grid.boxes, [&](HYPRE_Int box, const Region &cells) {
        while (fine_ids[finer] != hypre_StructGridIDs(hypre_StructMatrixGrid(Ac))[box]) {
            ++finer;
        }
        find_galerkin_operator(fine_box(finer), cells, coarse.stencil,
                               static_cast<int>(coarse.arrays), coarse[box]);
    });
    hypre_StructMatrixAssemble(Ac);
    return 1;
}

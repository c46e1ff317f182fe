// SPDX-License-Identifier: Apache-2.0 OR MIT
// hypre's Struct objects as the overlay's views, and references to them that release themselves.
#pragma once

#include "_hypre_struct_mv.h"
#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"

#include <memory>

namespace hypre_ep {

inline Boxes view_of(hypre_BoxArray *boxes) {
    const hypre_Box *first = hypre_BoxArrayBoxes(boxes);
    const HYPRE_Int count = hypre_BoxArraySize(boxes);
    return {count > 0 ? first->imin : nullptr, count > 0 ? first->imax : nullptr,
            sizeof(hypre_Box) / sizeof(HYPRE_Int), count, static_cast<int>(boxes->ndim)};
}

inline Region region_of(const hypre_Box *box) {
    return Boxes(box->imin, box->imax, 0, 1, static_cast<int>(box->ndim))[0];
}

inline bool is_on_host(HYPRE_MemoryLocation location) {
    return hypre_GetActualMemLocation(location) == hypre_MEMORY_HOST;
}

inline Vector view_of(hypre_StructVector *vector) {
    return {view_of(hypre_StructGridBoxes(hypre_StructVectorGrid(vector))),
            view_of(hypre_StructVectorDataSpace(vector)),
            reinterpret_cast<Real *>(hypre_StructVectorData(vector)),
            hypre_StructVectorDataSize(vector),
            hypre_StructVectorDataIndices(vector),
            vector};
}

// With more than three dimensions its stencil is empty, so no kernel takes it.
inline Matrix view_of(hypre_StructMatrix *matrix) {
    hypre_StructGrid *grid = hypre_StructMatrixGrid(matrix);
    hypre_StructStencil *stencil = hypre_StructMatrixStencil(matrix);
    const HYPRE_Int ndim = hypre_StructGridNDim(grid);
    Matrix view;
    // Stock communicates where the matrix does, and never on a solver's communicator.
    view.grid.comm = hypre_StructMatrixComm(matrix);
    std::copy_n(hypre_StructGridPeriodic(grid), std::min<HYPRE_Int>(ndim, 3), view.grid.period);
    view.grid.boxes = view_of(hypre_StructGridBoxes(grid));
    view.stored = view_of(hypre_StructMatrixDataSpace(matrix));
    for (HYPRE_Int entry = 0; ndim <= 3 && entry < hypre_StructStencilSize(stencil); ++entry) {
        int step[3] = {};
        std::copy_n(hypre_StructStencilElement(stencil, entry), ndim, step);
        view.stencil.add(step);
    }
    view.data = reinterpret_cast<Real *>(hypre_StructMatrixData(matrix));
    view.size = hypre_StructMatrixDataSize(matrix);
    view.starts = hypre_StructMatrixDataIndices(matrix);
    view.arrays = hypre_StructMatrixNumValues(matrix);
    view.on_host = is_on_host(hypre_StructMatrixMemoryLocation(matrix));
    view.is_constant = hypre_StructMatrixConstantCoefficient(matrix) != 0;
    view.diagonal_varies = hypre_StructMatrixConstantCoefficient(matrix) == 2;
    view.constants = reinterpret_cast<Real *>(hypre_StructMatrixDataConst(matrix));
    view.handle = matrix;
    return view;
}

// With symmetric storage, some entries only refer to others.
template <class Visit>
void for_each_stored_entry(hypre_StructMatrix *matrix, const Visit &visit) {
    const HYPRE_Int entries = hypre_StructStencilSize(hypre_StructMatrixStencil(matrix));
    for (HYPRE_Int entry = 0; entry < entries; ++entry) {
        if (hypre_StructMatrixSymmElements(matrix)[entry] < 0) {
            visit(entry);
        }
    }
}

inline bool is_constant(hypre_StructMatrix *matrix, HYPRE_Int entry) {
    const HYPRE_Int kind = hypre_StructMatrixConstantCoefficient(matrix);
    hypre_IndexRef offset = hypre_StructStencilElement(hypre_StructMatrixStencil(matrix), entry);
    return kind == 1 ||
           (kind == 2 && hypre_IndexEqual(offset, 0, hypre_StructMatrixNDim(matrix)) == 0);
}

// Whether the present Setup or Solve was called by another solver.
inline bool is_nested(hypre_StructMatrix *matrix) {
    return hypre_StructMatrixHolds(matrix) > 1;
}

// With no tolerance, stock's cycles talk to neighbours alone. A rank that has no box may then skip
// a Solve, so no other may wait for it.
inline bool may_lack_ranks(hypre_StructMatrix *matrix, HYPRE_Real tolerance) {
    return hypre_StructGridHasIdle(hypre_StructMatrixGrid(matrix)) != 0 && !(tolerance > 0) &&
           !is_nested(matrix);
}

inline hypre_StructVector *object_of(const Vector &vector) {
    return static_cast<hypre_StructVector *>(vector.handle);
}

struct Release {
    void operator()(hypre_StructGrid *grid) const { hypre_StructGridDestroy(grid); }
    void operator()(hypre_StructMatrix *matrix) const { hypre_StructMatrixDestroy(matrix); }
    void operator()(hypre_StructVector *vector) const { hypre_StructVectorDestroy(vector); }
    void operator()(hypre_StructStencil *stencil) const { hypre_StructStencilDestroy(stencil); }
    void operator()(hypre_BoxArray *boxes) const { hypre_BoxArrayDestroy(boxes); }
    void operator()(hypre_CommInfo *info) const { hypre_CommInfoDestroy(info); }
};

template <class T>
using Reference = std::unique_ptr<T, Release>;

// Tells whether a matrix has been written. The reference keeps any other from taking its address.
class MatrixVersion {
public:
    // Returns whether this is another matrix or version than at the last call.
    bool update(hypre_StructMatrix *matrix) {
        const bool same = hypre_StructMatrixVersion(matrix) == version_ && matrix == matrix_.get();
        matrix_.reset(hypre_StructMatrixRef(matrix));
        version_ = hypre_StructMatrixVersion(matrix);
        return !same;
    }

    hypre_StructMatrix *matrix() const { return matrix_.get(); }

private:
    Reference<hypre_StructMatrix> matrix_;
    hypre_uint version_ = 0;
};

} // namespace hypre_ep

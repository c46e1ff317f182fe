// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/grid/matrix_state.hpp"

#include "ep/adapter/grid/copies.hpp"
#include "ep/adapter/grid/grid_state.hpp"
#include "ep/adapter/grid/halo_pattern.hpp"
#include "ep/adapter/grid/hooks.h"

namespace hypre_ep {
namespace {

hypre_StructVector *keep_like(hypre_StructGrid *grid, hypre_StructVector *like,
                              Reference<hypre_StructVector> &kept) {
    const HYPRE_Int *ghosts = hypre_StructVectorNumGhost(like);
    if (kept == nullptr || hypre_StructVectorGrid(kept) != grid ||
        !std::equal(ghosts, ghosts + 2 * hypre_StructVectorNDim(like),
                    hypre_StructVectorNumGhost(kept))) {
        kept = vector_on(grid, like);
    }
    return kept.get();
}

} // namespace

MatrixState &MatrixState::of(hypre_StructMatrix *matrix) {
    if (matrix->ep_state == nullptr) {
        matrix->ep_state = make<MatrixState>(matrix).release();
    }
    return *static_cast<MatrixState *>(matrix->ep_state);
}

void MatrixState::make_windows(hypre_StructGrid *grid) {
    whole_ = matrix_on(grid, given_);
    readable_.reset(hypre_BoxArrayDuplicate(hypre_StructMatrixDataSpace(given_)));
    writable_.reset(hypre_BoxArrayDuplicate(hypre_StructGridBoxes(hypre_StructMatrixGrid(given_))));
    const HYPRE_Int entries = hypre_StructStencilSize(hypre_StructMatrixStencil(given_));
    for_each_member(hypre_StructMatrixGrid(given_), grid, [&](const Member &member) {
        hypre_Box *stored = hypre_StructMatrixBox(whole_, member.owner);
        hypre_CopyBox(stored, hypre_StructMatrixBox(given_, member.box));
        std::copy_n(hypre_StructMatrixDataIndices(whole_)[member.owner], entries,
                    hypre_StructMatrixDataIndices(given_)[member.box]);
        const Region tile = member.tile(region_of(stored));
        hypre_Box *writable = hypre_BoxArrayBox(writable_, member.box);
        std::copy_n(tile.lo, writable->ndim, writable->imin);
        std::copy_n(tile.hi, writable->ndim, writable->imax);
    });
    hypre_StructMatrixDataSize(given_) = hypre_StructMatrixDataSize(whole_);
    hypre_StructMatrixInitializeData(given_, hypre_StructMatrixData(whole_), nullptr);
}

hypre_StructMatrix *MatrixState::whole() {
    if (windows_version_ != hypre_StructMatrixVersion(given_)) {
        windows_version_ = hypre_StructMatrixVersion(given_);
        hypre_StructMatrixMarkWritten(whole_);
    }
    return whole_.get();
}

void MatrixState::note_changes() {
    whole();
    if (whole_version_ != hypre_StructMatrixVersion(whole_)) {
        whole_version_ = hypre_StructMatrixVersion(whole_);
        hypre_StructMatrixMarkWritten(given_);
        windows_version_ = hypre_StructMatrixVersion(given_);
    }
}

hypre_StructMatrix *MatrixState::merged_on(hypre_StructGrid *grid, bool compares) {
    if (whole_ != nullptr && hypre_StructMatrixGrid(whole_) == grid) {
        return whole();
    }
    const bool is_written = copied_version_ != hypre_StructMatrixVersion(given_);
    copied_version_ = hypre_StructMatrixVersion(given_);
    if (copy_ == nullptr || hypre_StructMatrixGrid(copy_) != grid) {
        copy_ = matrix_on(grid, given_);
        merge_values(given_, copy_.get(), Ghosts::taken);
        hypre_StructMatrixAssemble(copy_.get());
    } else if ((is_written || compares) && (merge_values(given_, copy_.get(), Ghosts::left) ||
                                            (is_written && device::in_use()))) {
        hypre_StructMatrixMarkWritten(copy_);
    }
    return copy_.get();
}

hypre_StructVector *MatrixState::merged_b(hypre_StructGrid *grid, hypre_StructVector *like) {
    return keep_like(grid, like, b_);
}

hypre_StructVector *MatrixState::merged_x(hypre_StructGrid *grid, hypre_StructVector *like) {
    return keep_like(grid, like, x_);
}

void MatrixState::fill_ghosts(hypre_StructVector *x) {
    if (ghosts_ == nullptr) {
        ghosts_ = make<GhostExchange>(hypre_StructMatrixComm(given_));
        find_halo_pattern(hypre_StructMatrixGrid(given_), hypre_StructMatrixStencil(given_),
                          ghosts_->pattern);
    }
    ghosts_->run(view_of(x));
}

} // namespace hypre_ep

using namespace hypre_ep;

HYPRE_Int hypre_EPMatrixInitialize(hypre_StructMatrix *matrix) {
    const GridState *grid = GridState::of(hypre_StructMatrixGrid(matrix));
    // Whether it is too large is left to stock's layout, and must not split the ranks.
    if (grid == nullptr || !grid->has_small_boxes || grid->was_in_use || !can_be_copied(matrix) ||
        hypre_StructMatrixDataSpace(matrix) != nullptr ||
        hypre_StructMatrixConstantCoefficient(matrix) != 0 ||
        hypre_StructMatrixMayBeTooLarge(matrix) != 0) {
        return hypre_StructMatrixInitialize(matrix);
    }
    hypre_StructMatrixInitializeShell(matrix);
    MatrixState::of(matrix).make_windows(grid->merged.get());
    return hypre_error_flag;
}

hypre_StructMatrix *hypre_EPWholeMatrix(hypre_StructMatrix *matrix, HYPRE_Int will_change) {
    MatrixState *state = MatrixState::with_windows(matrix);
    if (state == nullptr) {
        return matrix;
    }
    if (will_change != 0) {
        hypre_StructMatrixMarkWritten(matrix);
    }
    return state->whole();
}

hypre_BoxArray *hypre_EPMatrixReach(hypre_StructMatrix *matrix, HYPRE_Int writes) {
    const MatrixState *state = MatrixState::with_windows(matrix);
    return state != nullptr ? state->reach(writes != 0) : hypre_StructMatrixDataSpace(matrix);
}

HYPRE_Int hypre_EPPrintWindows(FILE *file, hypre_StructMatrix *matrix, HYPRE_Int all) {
    MatrixState *state = MatrixState::with_windows(matrix);
    if (state == nullptr) {
        return 0;
    }
    const Reference<hypre_StructMatrix> plain = matrix_on(hypre_StructMatrixGrid(matrix), matrix);
    split_values(state->whole(), plain.get());
    hypre_StructMatrixPrintData(file, plain.get(), all);
    return 1;
}

HYPRE_Int hypre_EPReadWindows(FILE *file, hypre_StructMatrix *matrix) {
    if (MatrixState::with_windows(matrix) == nullptr) {
        return 0;
    }
    const Reference<hypre_StructMatrix> plain = matrix_on(hypre_StructMatrixGrid(matrix), matrix);
    hypre_StructMatrixReadData(file, plain.get());
    merge_values(plain.get(), hypre_EPWholeMatrix(matrix, 1), Ghosts::left);
    return 1;
}

void hypre_EPMatrixDestroy(hypre_StructMatrix *matrix) {
    const Owned<MatrixState> owner(static_cast<MatrixState *>(matrix->ep_state));
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the overlay keeps with a matrix: above all, the same matrix on merged boxes. Where the
// caller's boxes are small they are windows into its values, and otherwise it is a copy.
#pragma once

#include "ep/adapter/views.hpp"
#include "ep/halo/ghost_exchange.hpp"

namespace hypre_ep {

class MatrixState {
public:
    static MatrixState &of(hypre_StructMatrix *matrix);
    // Null unless its boxes are windows.
    static MatrixState *with_windows(hypre_StructMatrix *matrix) {
        auto *state = static_cast<MatrixState *>(matrix->ep_state);
        return state != nullptr && state->whole_ != nullptr ? state : nullptr;
    }

    explicit MatrixState(hypre_StructMatrix *matrix) : given_(matrix) {}

    // For a matrix that has a layout and no values yet.
    void make_windows(hypre_StructGrid *grid);
    // The matrix that holds the windows' values. It learns of the writes to them.
    hypre_StructMatrix *whole();
    // Call it after `whole` may have changed.
    void note_changes();
    // What each window may read with its ghosts, or write. A ghost that is another's cell is left.
    hypre_BoxArray *reach(bool writes) const { return (writes ? writable_ : readable_).get(); }

    // Collective among neighbours. Writes through a raw pointer are not counted, and with
    // `compares` a copy looks for those too.
    hypre_StructMatrix *merged_on(hypre_StructGrid *grid, bool compares);
    // Room for a system's vectors on that grid.
    hypre_StructVector *merged_b(hypre_StructGrid *grid, hypre_StructVector *like);
    hypre_StructVector *merged_x(hypre_StructGrid *grid, hypre_StructVector *like);

    // Collective among neighbours. Fills those that the matrix's stencil reads.
    void fill_ghosts(hypre_StructVector *x);

private:
    hypre_StructMatrix *given_;

    Reference<hypre_StructMatrix> whole_;
    hypre_uint whole_version_ = 0;
    hypre_uint windows_version_ = 0;
    Reference<hypre_BoxArray> readable_;
    Reference<hypre_BoxArray> writable_;

    Reference<hypre_StructMatrix> copy_;
    hypre_uint copied_version_ = 0;

    Reference<hypre_StructVector> b_;
    Reference<hypre_StructVector> x_;
    Owned<GhostExchange> ghosts_;
};

} // namespace hypre_ep

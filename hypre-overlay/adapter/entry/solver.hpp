// SPDX-License-Identifier: Apache-2.0 OR MIT
// Any of hypre's solvers, by what decides the boxes that it works on.
#pragma once

#include "_hypre_struct_ls.h"
#include "ep/adapter/entry/hooks.h"

namespace hypre_ep {

struct AnySolver {
    AnySolver(hypre_EPMethod method, void *data);

    // The merged grid for a Setup on this matrix, or null.
    hypre_StructGrid *grid_for(hypre_StructMatrix *a) const;

    // Whether it was set up on merged boxes, and has since got a preconditioner that was not.
    bool needs_new_set_up() const;

    bool is_struct = true;                   // the Krylov solvers serve other interfaces too
    hypre_StructGrid *merged_grid = nullptr; // of its last Setup, if that was merged

    // Of a Krylov solver.
    hypre_EPCall set_up = nullptr;
    hypre_StructVector *residual = nullptr;

private:
    template <class Data, class SetUp>
    void read_krylov(void *data, SetUp *function);
    template <class Solve, class SetUp>
    void read_preconditioner(Solve *solve, SetUp *function, void *data);
    void note_matrix(hypre_StructMatrix *a);
    void note_grid(hypre_StructGrid *grid);

    bool solves_lines_ = false;
    bool calls_back_ = false; // a function of the caller's would see the boxes
    hypre_EPMethod inner_method_{};
    void *inner_ = nullptr; // a preconditioner with a set-up; the caller may have destroyed it
};

} // namespace hypre_ep

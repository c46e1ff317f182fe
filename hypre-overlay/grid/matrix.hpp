// SPDX-License-Identifier: Apache-2.0 OR MIT
// A view of a rank's share of a stencil matrix.
#pragma once

#include "ep/grid/grid.hpp"
#include "ep/grid/stencil.hpp"
#include "ep/grid/view.hpp"

namespace hypre_ep {

// One box of a matrix.
template <class T>
struct Coefficients {
    View<T> layout;
    const HYPRE_Int *starts = nullptr; // of each entry's array

    View<T> of(int entry) const {
        return {layout.data + starts[entry], layout.shift, layout.row, layout.plane};
    }
};

struct Matrix {
    Grid grid;
    Boxes stored; // the grid's boxes, with their ghosts
    Stencil stencil;
    Real *data = nullptr;
    ptrdiff_t size = 0;
    const HYPRE_Int *const *starts = nullptr; // in `data`, by box and entry
    HYPRE_Int arrays = 0; // for each box; with symmetric storage, mirrored entries share one
    bool on_host = true;
    bool is_constant = false; // `data` then means nothing
    void *handle = nullptr;   // for the adapter alone

    // `values` has the indices of `data`.
    template <class T>
    Coefficients<T> in(T *values, HYPRE_Int box) const {
        return {packed_view(values, stored[box]), starts[box]};
    }
    Coefficients<Real> operator[](HYPRE_Int box) const { return in(data, box); }
};

} // namespace hypre_ep

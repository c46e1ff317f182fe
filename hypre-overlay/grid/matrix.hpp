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
    const Int *starts = nullptr; // of each entry's array
    // A diagonal that varies, beside constant couplings, has a layout of its own.
    int apart = -1;
    View<T> apart_values{};

    View<T> of(int entry) const {
        return entry == apart
                   ? apart_values
                   : View<T>{layout.data + starts[entry], layout.shift, layout.row, layout.plane};
    }
};

struct Matrix {
    Grid grid;
    Boxes stored; // the grid's boxes, with their ghosts
    Stencil stencil;
    Real *data = nullptr;
    ptrdiff_t size = 0;
    const Int *const *starts = nullptr; // in `data`, by box and entry
    Int arrays = 0; // for each box; with symmetric storage, mirrored entries share one
    bool on_host = true;
    void *handle = nullptr; // for the adapter alone

    // With constant coefficients, `starts` are places in `constants`, and `data` holds at most the
    // diagonal. Only ConstantRows makes such a matrix readable by box.
    bool is_constant = false;
    bool diagonal_varies = false;
    const Real *constants = nullptr;
    const Coefficients<Real> *constant_rows = nullptr;

    // `values` has the indices of `data`.
    template <class T>
    Coefficients<T> in(T *values, Int box) const {
        return {packed_view(values, stored[box]), starts[box]};
    }
    Coefficients<Real> operator[](Int box) const {
        HYPRE_EP_ASSERT(!is_constant || constant_rows != nullptr);
        return is_constant ? constant_rows[box] : in(data, box);
    }
};

} // namespace hypre_ep

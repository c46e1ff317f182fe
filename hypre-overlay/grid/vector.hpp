// SPDX-License-Identifier: Apache-2.0 OR MIT
// A view of a rank's share of a vector, in one array that has room for ghosts.
#pragma once

#include "ep/grid/grid.hpp"
#include "ep/grid/view.hpp"

namespace hypre_ep {

struct Vector {
    Boxes boxes;
    Boxes stored; // the same boxes, with their ghosts
    Real *data = nullptr;
    ptrdiff_t size = 0;
    const Int *starts = nullptr; // of each box in `data`
    void *handle = nullptr;      // for the adapter alone

    View<Real> operator[](Int box) const { return packed_view(data + starts[box], stored[box]); }
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which neighbours a stencil has, and where a matrix keeps their coefficients.
#pragma once

#include "ep/multigrid/region.hpp"

#include <cstring>

namespace hypre_ep {

constexpr int max_neighbours = 26;

struct Shape {
    int centre = -1; // hypre's number for it
    int count = 0;   // of the others
    int entry[max_neighbours]{};
    int offset[max_neighbours][3]{};
    int reach[3]{};

    // Returns false for a stencil that is wider than this, or has no centre or nothing else.
    bool read(const hypre_StructStencil *stencil);
    bool operator==(const Shape &other) const { return memcmp(this, &other, sizeof other) == 0; }
};

// One box of a matrix.
template <class T>
struct Coefficients {
    View<T> layout;
    const HYPRE_Int *starts = nullptr; // of each entry's array

    View<T> of(int entry) const {
        return {layout.data + starts[entry], layout.shift, layout.row, layout.plane};
    }
};

// `data` is the matrix's own, or a copy with the same indices.
template <class T>
Coefficients<T> coefficients_of(hypre_StructMatrix *matrix, HYPRE_Int box, T *data) {
    return {packed_view(data, region_of(hypre_StructMatrixBox(matrix, box))),
            hypre_StructMatrixDataIndices(matrix)[box]};
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Products of a few long vectors, each in one pass over the host's memory, or in a few on a device.
// All vectors have one layout. Sums are this rank's share, and do not depend on the threads.
#pragma once

#include "ep/grid/vector.hpp"

namespace hypre_ep {

constexpr int max_columns = 24;

struct Columns {
    const Vector *vectors;
    int count;
};

// A small dense matrix, or in its first column a vector.
using DenseMatrix = Real[max_columns + 1][max_columns + 1];

class TallSkinny {
public:
    // out = left' right
    void multiply(Columns left, Columns right, DenseMatrix &out);

    // s -= q c and as -= aq c. Then the lower triangle of `out` is [as, r]' s.
    void conjugate(Columns q, Columns aq, const DenseMatrix &c, Columns s, Columns as,
                   const Vector &r, DenseMatrix &out);

    // x += q a and r -= aq a. Returns <r, r>.
    Real advance(Columns q, Columns aq, const DenseMatrix &a, const Vector &x, const Vector &r);

private:
    template <class Work>
    void sum_over_rows(const Vector &layout, int rows, int columns, DenseMatrix &out,
                       const Work &work);

    struct Tile {
        Int box;
        Region cells;
    };

    Array<Tile> tiles_;
    Array<Real> tile_sums_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// SMG's smoother: solves each line of one colour, with the lines beside it held fixed. A line's
// residual never leaves the cache.
#pragma once

#include "ep/fused/kernels/lines/tridiagonal.hpp"
#include "ep/grid/lattice.hpp"
#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"

namespace hypre_ep {

// A matrix in two parts: the entries within a cell's own line, and the others.
struct SplitMatrix {
    Matrix along;
    Matrix across;
};

class LineRelaxation {
public:
    // Each box must hold whole lines, and no two of `lines` may be neighbours. Returns false if one
    // cannot be factored.
    bool set_up(const Matrix &along, const Lattice &lines);

    // On all boxes. x's ghosts must be current.
    void relax(const SplitMatrix &a, const Vector &b, const Vector &x);

    // On the plane of `box` that the lattice numbers `plane`. `from_zero` says that x is zero.
    void relax_plane(const SplitMatrix &a, Int box, Int plane, const View<Real> &b,
                     const View<Real> &x, bool from_zero, Real *scratch) const;

    // For lines that cross `box`.
    static ptrdiff_t scratch_size(const Region &box) {
        return lines_per_bundle * box.size(0) + Tridiagonal(box).scratch_size();
    }

private:
    Line line_at(const Coefficients<Real> &along, Int i, Int j, Int k) const {
        return {along.of(west_).at(i, j, k), along.of(centre_).at(i, j, k),
                along.of(east_).at(i, j, k)};
    }

    // A box's bundles are numbered along y, and then along z.
    void relax_bundles(const SplitMatrix &a, Int box, Int first, Int last, const View<Real> &b,
                       const View<Real> &x, bool from_zero, Real *scratch) const;

    Lattice lattice_{};
    int west_ = -1;
    int centre_ = -1;
    int east_ = -1;
    Array<ptrdiff_t> starts_; // of each box's factors
    Array<Real> factors_;
    Array<Real> scratch_;
};

} // namespace hypre_ep

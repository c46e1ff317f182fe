// SPDX-License-Identifier: Apache-2.0 OR MIT
// The incomplete factorisation (D + L) D^-1 (D + U) of one tile, where L and U are the matrix's own
// entries inside the tile. On a 5- or 7-point stencil that is ILU(0).
#pragma once

#include "ep/grid/matrix.hpp"

namespace hypre_ep {

// A singular or indefinite tile would spoil the preconditioner with a small pivot.
constexpr Real inverse_of_pivot(Real pivot, Real diagonal) {
    constexpr Real least_pivot = 1e-4F; // of the diagonal
    return 1 / (pivot / diagonal > least_pivot ? pivot : diagonal);
}

class IluTile {
public:
    IluTile(const Stencil &stencil, const Coefficients<Real> &a, const View<Real> &inverse_pivots,
            const Region &cells)
        : stencil_(stencil), a_(a), inverse_(inverse_pivots), cells_(cells),
          length_(cells.size(0)) {}

    void factor() const {
        for_each_row_in(-1, [&](const Region &row) {
            const Real *diagonal = a_.of(stencil_.centre).at(row);
            Real *pivot = inverse_.at(row);
            std::copy_n(diagonal, length_, pivot);
            for_each_earlier_row(row, -1, [&](int e, const Region &here, const Region &there) {
                const Real *mirror = mirror_of(e, there);
                const Real *own = a_.of(stencil_.entry[e]).at(here);
                const Real *inverse = inverse_.at(there);
                Real *out = inverse_.at(here);
                for (Int i = 0; mirror != nullptr && i < here.size(0); ++i) {
                    out[i] -= own[i] * inverse[i] * mirror[i];
                }
            });
            const Real *left = along_row(row, -1);
            const Real *right = along_row(row, 1);
            for (Int i = 0; i < length_; ++i) {
                if (i > 0 && left != nullptr && right != nullptr) {
                    pivot[i] -= left[i] * pivot[i - 1] * right[i - 1];
                }
                pivot[i] = inverse_of_pivot(pivot[i], diagonal[i]);
            }
        });
    }

    void solve(const View<Real> &b, const View<Real> &x) const {
        for (const int side : {-1, 1}) {
            for_each_row_in(side, [&](const Region &row) {
                if (side < 0) {
                    scale(length_, b.at(row), inverse_.at(row), x.at(row));
                }
                for_each_earlier_row(row, side,
                                     [&](int e, const Region &here, const Region &there) {
                                         subtract(here.size(0), a_.of(stencil_.entry[e]).at(here),
                                                  inverse_.at(here), x.at(there), x.at(here));
                                     });
                if (const Real *coupling = along_row(row, side)) {
                    substitute(side, coupling, inverse_.at(row), x.at(row));
                }
            });
        }
    }

private:
    static void scale(Int length, const Real *b, const Real *inverse, Real *x) {
        HYPRE_EP_SIMD
        for (Int i = 0; i < length; ++i) {
            x[i] = b[i] * inverse[i];
        }
    }

    static void subtract(Int length, const Real *a, const Real *inverse, const Real *known,
                         Real *x) {
        HYPRE_EP_SIMD
        for (Int i = 0; i < length; ++i) {
            x[i] -= a[i] * inverse[i] * known[i];
        }
    }

    // Each cell waits for the one on `side` of it.
    void substitute(int side, const Real *a, const Real *inverse, Real *x) const {
        Int i = side < 0 ? 0 : length_ - 1;
        Real last = x[i];
        for (Int left = length_ - 1; left > 0; --left) {
            i -= side;
            x[i] = last = x[i] - a[i] * inverse[i] * last;
        }
    }

    // Starts from the corner on `side`.
    template <class Visit>
    void for_each_row_in(int side, const Visit &visit) const {
        const Int *corner = side < 0 ? cells_.lo : cells_.hi;
        for (Int k = corner[2]; cells_.spans(2, k); k -= side) {
            for (Int j = corner[1]; cells_.spans(1, j); j -= side) {
                visit(cells_.plane(k).with(1, j, j));
            }
        }
    }

    // Calls `visit(entry, cells of the row, their neighbours)` for the tile's other rows on `side`.
    template <class Visit>
    void for_each_earlier_row(const Region &row, int side, const Visit &visit) const {
        for (int e = 0; e < stencil_.count; ++e) {
            const int *to = stencil_.offset[e];
            const Int j = row.lo[1] + to[1];
            const Int k = row.lo[2] + to[2];
            if ((to[2] != 0 ? to[2] : to[1]) == side && cells_.spans(1, j) && cells_.spans(2, k)) {
                const Int first = row.lo[0] + std::max(0, -to[0]);
                const Int last = row.hi[0] - std::max(0, to[0]);
                visit(e, row.with(0, first, last),
                      Region{{first + to[0], j, k}, {last + to[0], j, k}});
            }
        }
    }

    // Null if the stencil has no such entry.
    const Real *entry_at(int x, int y, int z, const Region &cells) const {
        for (int e = 0; e < stencil_.count; ++e) {
            const int *to = stencil_.offset[e];
            if (to[0] == x && to[1] == y && to[2] == z) {
                return a_.of(stencil_.entry[e]).at(cells);
            }
        }
        return nullptr;
    }

    const Real *along_row(const Region &row, int side) const { return entry_at(side, 0, 0, row); }

    const Real *mirror_of(int e, const Region &cells) const {
        const int *to = stencil_.offset[e];
        return entry_at(-to[0], -to[1], -to[2], cells);
    }

    const Stencil &stencil_;
    Coefficients<Real> a_;
    View<Real> inverse_;
    Region cells_;
    Int length_;
};

} // namespace hypre_ep

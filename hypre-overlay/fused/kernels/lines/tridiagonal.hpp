// SPDX-License-Identifier: Apache-2.0 OR MIT
// Solves the tridiagonal systems of a few lines along x at once, one in each lane of a register.
//
// As in stock's cyclic reduction, the odd cells are eliminated with the matrix as it is now, and
// the system that remains is that of the set-up. So the iterates are stock's even if the matrix has
// been rewritten since.
#pragma once

#include "ep/grid/view.hpp"

namespace hypre_ep {

constexpr int lines_per_bundle = 4;

// One row's coefficients, from its first cell. None points out of the row.
struct Line {
    const Real *west;
    const Real *centre;
    const Real *east;
};

class Tridiagonal {
public:
    // For the lines that cross `region`, which is at least two cells long.
    explicit Tridiagonal(const Region &region)
        : length_(region.size(0)), first_even_(is_odd(region.lo[0]) ? 1 : 0),
          evens_((length_ - first_even_ + 1) / 2) {}

    // The number of values in a bundle's factors, and in the scratch of `solve`.
    ptrdiff_t factor_size() const { return 3 * lines_per_bundle * static_cast<ptrdiff_t>(evens_); }
    ptrdiff_t scratch_size() const { return 3 * lines_per_bundle * scratch_row(); }

    // Fills one lane of a bundle's factors, which start as zeros. Returns false if the line is
    // singular or nearly so, or has a coefficient that points out of it.
    bool factor(const Line &line, int lane, Real *factors) const;

    // x[lane] = the solution for the right-hand side b[lane], for the first `count` lanes.
    void solve(const Line *lines, int count, const Real *factors, const Real *const *b,
               Real *const *x, Real *scratch) const;

private:
    ptrdiff_t scratch_row() const { return evens_ + 2; }

    Int length_;
    Int first_even_; // the place in the row of the first cell with an even index
    Int evens_;
};

} // namespace hypre_ep

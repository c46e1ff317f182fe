// SPDX-License-Identifier: Apache-2.0 OR MIT
// Kernels over a box's cells, and the stencil arithmetic that they share. For .cu files.
#pragma once

#include "ep/device/launch.hpp"
#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"

namespace hypre_ep::device {

struct Cell {
    HYPRE_Int index[3];

    HYPRE_EP_SHARED Real &in(const View<Real> &view) const {
        return *view.at(index[0], index[1], index[2]);
    }
};

// One launch. If `sum` is given, it gains what `body(cell)` returns.
template <class Body>
void for_each_cell(const Region &region, Sum *sum, const Body &body) {
    const HYPRE_Int row = region.size(0);
    const HYPRE_Int rows = region.size(1);
    const Cell first{{region.lo[0], region.lo[1], region.lo[2]}};
    launch(
        region.cells(),
        [=] HYPRE_EP_SHARED(ptrdiff_t number) {
            const auto n = static_cast<HYPRE_Int>(number);
            return body(Cell{{first.index[0] + n % row, first.index[1] + n / row % rows,
                              first.index[2] + n / row / rows}});
        },
        sum);
}

// One box of a matrix and of a vector x.
class BoxStencil {
public:
    BoxStencil(const Matrix &a, const Vector &x, HYPRE_Int box)
        : x_(x[box]), count_(a.stencil.count) {
        const Stencil &stencil = a.stencil;
        const auto coefficients = a[box];
        diagonal_ = coefficients.of(stencil.centre);
        for (int e = 0; e < count_; ++e) {
            const int *step = stencil.offset[e];
            a_offset_[e] =
                coefficients.starts[stencil.entry[e]] - coefficients.starts[stencil.centre];
            x_offset_[e] = static_cast<HYPRE_Int>(step[0] + step[1] * x_.row + step[2] * x_.plane);
        }
    }

    HYPRE_EP_SHARED Real diagonal(const Cell &cell) const { return cell.in(diagonal_); }
    HYPRE_EP_SHARED Real x(const Cell &cell) const { return cell.in(x_); }

    // The cell's row times x, without the diagonal.
    HYPRE_EP_SHARED Real neighbours(const Cell &cell) const {
        const Real *a = &cell.in(diagonal_);
        const Real *values = &cell.in(x_);
        Real sum = 0;
        for (int e = 0; e < count_; ++e) {
            sum += a[a_offset_[e]] * values[x_offset_[e]];
        }
        return sum;
    }

    HYPRE_EP_SHARED Real product(const Cell &cell) const {
        return diagonal(cell) * x(cell) + neighbours(cell);
    }

private:
    View<Real> diagonal_;
    View<Real> x_;
    int count_;
    HYPRE_Int a_offset_[max_neighbours]{};
    HYPRE_Int x_offset_[max_neighbours]{};
};

} // namespace hypre_ep::device

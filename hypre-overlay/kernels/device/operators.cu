// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/kernels/device/operators.hpp"

#include "ep/kernels/device/cells.hpp"

namespace hypre_ep::device {
namespace {

View<Real> view_if_given(const Vector *vector, HYPRE_Int box) {
    return vector != nullptr ? (*vector)[box] : View<Real>{};
}

// The correction on one fine box.
class Interpolant {
public:
    Interpolant(const Interpolation &from, HYPRE_Int box, const Region &cells)
        : axis_(from.axis), first_(cells.lo[axis_]), last_(cells.hi[axis_]),
          ghosts_(from.ghosts[box]) {
        const auto weights = from.weights[box];
        below_ = weights.of(0);
        above_ = weights.of(1);
        if (from.coarse_box[box] != no_box) {
            coarse_ = from.coarse[from.coarse_box[box]];
        }
    }

    HYPRE_EP_SHARED Real at(const Cell &cell) const {
        const HYPRE_Int fine = axis_ == 0   ? cell.index[0]
                               : axis_ == 1 ? cell.index[1]
                                            : cell.index[2];
        const Cell own = moved(cell, coarse_index(fine));
        if (!is_odd(fine)) {
            return own.in(coarse_);
        }
        return own.in(below_)*kept(cell, fine - 1) + own.in(above_)*kept(cell, fine + 1);
    }

private:
    // Spelt out: an index that is known only at run time would push the cell out of registers.
    HYPRE_EP_SHARED Cell moved(const Cell &cell, HYPRE_Int to) const {
        return {{axis_ == 0 ? to : cell.index[0], axis_ == 1 ? to : cell.index[1],
                 axis_ == 2 ? to : cell.index[2]}};
    }

    // The coarse value at an even fine index on the cell's line.
    HYPRE_EP_SHARED Real kept(const Cell &cell, HYPRE_Int fine) const {
        return fine < first_ || fine > last_ ? moved(cell, fine).in(ghosts_)
                                             : moved(cell, coarse_index(fine)).in(coarse_);
    }

    int axis_;
    HYPRE_Int first_;
    HYPRE_Int last_;
    View<Real> ghosts_;
    View<Real> coarse_;
    View<Real> below_;
    View<Real> above_;
};

} // namespace

void assign(const Vector *in, const Vector &out) {
    for_each_box(out.boxes, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> values = view_if_given(in, box);
        const View<Real> result = out[box];
        for_each_cell(cells, nullptr, [=] HYPRE_EP_SHARED(const Cell &cell) {
            cell.in(result) = values.data != nullptr ? cell.in(values) : 0;
        });
    });
}

void sweep_from_zero(const Matrix &a, const Vector &b, Real weight, const Vector &out) {
    for_each_box(out.boxes, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> diagonal = a[box].of(a.stencil.centre);
        const View<Real> b_values = b[box];
        const View<Real> result = out[box];
        for_each_cell(cells, nullptr, [=] HYPRE_EP_SHARED(const Cell &cell) {
            cell.in(result) = cell.in(b_values) / cell.in(diagonal)*weight;
        });
    });
}

void sweep(const Matrix &a, const Vector &b, Real weight, const Vector &x, const Vector &out,
           Sum *sum) {
    for_each_box(out.boxes, [&](HYPRE_Int box, const Region &cells) {
        const BoxStencil stencil(a, x, box);
        const View<Real> b_values = b[box];
        const View<Real> result = out[box];
        for_each_cell(cells, sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real rhs = cell.in(b_values);
            const Real plain = (rhs - stencil.neighbours(cell)) / stencil.diagonal(cell);
            const Real value = weight * plain + (1 - weight) * stencil.x(cell);
            cell.in(result) = value;
            return rhs * value;
        });
    });
}

void residual(const Matrix &a, const Vector &b, const Vector &x, const Vector &r, Sum *sum) {
    for_each_box(r.boxes, [&](HYPRE_Int box, const Region &cells) {
        const BoxStencil stencil(a, x, box);
        const View<Real> b_values = b[box];
        const View<Real> result = r[box];
        for_each_cell(cells, sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real value = cell.in(b_values)-stencil.product(cell);
            cell.in(result) = value;
            return value * value;
        });
    });
}

void dot(const Vector &x, const Vector &y, Sum &sum) {
    for_each_box(x.boxes, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> one = x[box];
        const View<Real> other = y[box];
        for_each_cell(cells, &sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            return cell.in(one)*cell.in(other);
        });
    });
}

void correct(const Interpolation &interpolation, const Vector *x, const Vector *out, Sum *sum) {
    for_each_box(interpolation.ghosts.boxes, [&](HYPRE_Int box, const Region &cells) {
        const Interpolant correction(interpolation, box, cells);
        const View<Real> old = view_if_given(x, box);
        const View<Real> result = view_if_given(out, box);
        for_each_cell(cells, sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real value = (old.data != nullptr ? cell.in(old) : 0) + correction.at(cell);
            if (result.data != nullptr) {
                cell.in(result) = value;
            }
            return value * value;
        });
    });
}

void count_nonzeros(const Region &region, const View<Real> &values, Sum &sum) {
    for_each_cell(region, &sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
        return Real(cell.in(values) != 0 ? 1 : 0);
    });
}

} // namespace hypre_ep::device

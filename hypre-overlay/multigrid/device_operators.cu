// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/device_operators.hpp"

#include "ep/multigrid/device_cells.hpp"

namespace hypre_ep::device {
namespace {

View<Real> view_if_given(Vector *vector, HYPRE_Int box) {
    return vector != nullptr ? view_of(vector, box) : View<Real>{};
}

// The correction on one fine box.
class Interpolant {
public:
    Interpolant(const Interpolation &from, HYPRE_Int box, const Region &cells)
        : axis_(from.axis), first_(cells.lo[axis_]), last_(cells.hi[axis_]),
          ghosts_(view_of(from.ghosts, box)) {
        const auto weights =
            coefficients_of(from.weights, box, as_real(hypre_StructMatrixData(from.weights)));
        below_ = weights.of(0);
        above_ = weights.of(1);
        if (from.coarse_box[box] != no_box) {
            coarse_ = view_of(from.coarse, from.coarse_box[box]);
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

void sweep_from_zero(const System &system, Real weight, Vector *out) {
    for_each_box(out, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> diagonal =
            coefficients_of(system.a, box, as_real(hypre_StructMatrixData(system.a)))
                .of(system.shape.centre);
        const View<Real> b = view_of(system.b, box);
        const View<Real> result = view_of(out, box);
        for_each_cell(cells, nullptr, [=] HYPRE_EP_SHARED(const Cell &cell) {
            cell.in(result) = cell.in(b) / cell.in(diagonal)*weight;
        });
    });
}

void sweep(const System &system, Real weight, Vector *x, Vector *out, Sum *sum) {
    for_each_box(out, [&](HYPRE_Int box, const Region &cells) {
        const Stencil stencil(system.a, system.shape, x, box);
        const View<Real> b = view_of(system.b, box);
        const View<Real> result = view_of(out, box);
        for_each_cell(cells, sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real rhs = cell.in(b);
            const Real plain = (rhs - stencil.neighbours(cell)) / stencil.diagonal(cell);
            const Real value = weight * plain + (1 - weight) * stencil.x(cell);
            cell.in(result) = value;
            return rhs * value;
        });
    });
}

void residual(const System &system, Vector *x, Vector *r, Sum *sum) {
    for_each_box(r, [&](HYPRE_Int box, const Region &cells) {
        const Stencil stencil(system.a, system.shape, x, box);
        const View<Real> b = view_of(system.b, box);
        const View<Real> result = view_of(r, box);
        for_each_cell(cells, sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real value = cell.in(b)-stencil.product(cell);
            cell.in(result) = value;
            return value * value;
        });
    });
}

void dot(Vector *x, Vector *y, Sum &sum) {
    for_each_box(x, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> one = view_of(x, box);
        const View<Real> other = view_of(y, box);
        for_each_cell(cells, &sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            return cell.in(one)*cell.in(other);
        });
    });
}

void correct(const Interpolation &interpolation, Vector *x, Vector *out, Sum *sum) {
    for_each_box(interpolation.ghosts, [&](HYPRE_Int box, const Region &cells) {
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

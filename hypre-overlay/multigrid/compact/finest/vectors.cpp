// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/finest/vectors.hpp"

#include "ep/kernels/row_update.hpp"
#include "ep/multigrid/compact/stencil.hpp"

namespace hypre_ep::compact {

struct FinestVectors::Sums {
    Sums(int /*zero*/ = 0) {} // NOLINT(google-explicit-constructor): sums start from 0

    Sums &operator+=(const Sums &other) {
        dot += other.dot;
        isolated_dot += other.isolated_dot;
        return *this;
    }

    Real dot = 0;
    Real isolated_dot = 0;
};

// Calls `row(box, some rows of one plane, their sums, view)`, where `view(a vector)` gives its box.
template <class Row>
auto FinestVectors::sum_over_own_rows(const Row &row) const {
    Sums total;
    for (size_t box = 0; box < boxes_.size(); ++box) {
        const RankBox &own = boxes_[box];
        total += sum_over_rows(
            own.cells, [&](const Region &rows) __attribute__((flatten)) {
                Sums sums;
                row(box, rows, sums,
                    [&](const Vector &vector) { return boxes_.shifted(vector[own.number]); });
                return sums;
            });
    }
    return total;
}

// Returns the isolated cells' share of <r, z>.
inline Real FinestVectors::load_row(size_t box, HYPRE_Int j, HYPRE_Int k, const Real *r) const {
    const StoredBox &stored = level_.storage.boxes[box];
    const HYPRE_Int first = stored.cells.lo[0];
    const HYPRE_Int length = stored.cells.size(0);
    float *even = level_.arrays.b + stored.at(first, j, k);
    float *odd = level_.arrays.b + stored.at(first + 1, j, k);
    const Real factor = factor_;
    if (factors_.is_weighted) {
        const Real *weights = factors_.weights[box].at(first, j, k);
        split_row(length, even, odd,
                  [=](HYPRE_Int i) { return without_tiny(factor * weights[i] * r[i]); });
    } else {
        split_row(length, even, odd, [=](HYPRE_Int i) { return without_tiny(factor * r[i]); });
    }
    LaneSum<Real> sum;
    if (factors_.has_isolated(box, stored.cells, j, k) != 0) {
        const Real *inverse = factors_.isolated[box].at(first, j, k);
        sum.add(length, [=](HYPRE_Int i) { return r[i] * inverse[i] * r[i]; });
    }
    return sum.total();
}

void FinestVectors::load(const Vector &r, Real r_squared) {
    factor_ = load_factor(r_squared);
    isolated_dot_ =
        sum_over_own_rows([&](size_t box, const Region &rows, Sums &sums, const auto &view) {
            HYPRE_Int j = rows.lo[1];
            for_each_row(
                rows,
                [&](HYPRE_Int /*length*/, const Real *row) {
                    sums.isolated_dot += load_row(box, j++, rows.lo[2], row);
                },
                view(r));
        }).isolated_dot;
}

Real FinestVectors::step_and_load(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                                  const Vector &r, Real earlier_r_squared) {
    factor_ = load_factor(earlier_r_squared);
    const Sums total =
        sum_over_own_rows([&](size_t box, const Region &rows, Sums &sums, const auto &view) {
            HYPRE_Int j = rows.lo[1];
            LaneSum<Real> squares;
            for_each_row(
                rows,
                [&, alpha](HYPRE_Int length, const Real *p_row, const Real *s_row, Real *x_row,
                           Real *r_row) {
                    update_row(squares, alpha, length, p_row, s_row, x_row, r_row);
                    sums.isolated_dot += load_row(box, j++, rows.lo[2], r_row);
                },
                view(p), view(s), view(x), view(r));
            sums.dot = squares.total();
        });
    isolated_dot_ = total.isolated_dot;
    return total.dot;
}

Real FinestVectors::inner_product(double b_dot_x) const {
    return unscaled_dot(b_dot_x, factor_, factors_.scale) + isolated_dot_;
}

void FinestVectors::store(const Vector &r, Real beta, const Vector &p) const {
    const Real factor = factors_.scale / factor_;
    sum_over_own_rows([&](size_t box, const Region &rows, Sums & /*sums*/, const auto &view) {
        const StoredBox &stored = level_.storage.boxes[box];
        const HYPRE_Int first = rows.lo[0];
        const HYPRE_Int k = rows.lo[2];
        HYPRE_Int j = rows.lo[1];
        for_each_row(
            rows,
            [&, factor, beta](HYPRE_Int length, const Real *r_row, Real *p_row) {
                const float *even = level_.arrays.x + stored.at(first, j, k);
                const float *odd = level_.arrays.x + stored.at(first + 1, j, k);
                if (beta == 0) {
                    join_row(length, even, odd,
                             [=](HYPRE_Int i, Real x) { p_row[i] = factor * x; });
                } else {
                    join_row(length, even, odd,
                             [=](HYPRE_Int i, Real x) { p_row[i] = factor * x + beta * p_row[i]; });
                }
                if (factors_.has_isolated(box, stored.cells, j, k) != 0) {
                    const Real *inverse = factors_.isolated[box].at(first, j, k);
#pragma omp simd
                    for (HYPRE_Int i = 0; i < length; ++i) {
                        p_row[i] += inverse[i] * r_row[i];
                    }
                }
                ++j;
            },
            view(r), view(p));
    });
}

Real FinestVectors::weighted_dot(const Vector &x, const Vector &y) const {
    return sum_over_own_rows([&](size_t box, const Region &rows, Sums &sums, const auto &view) {
               LaneSum<Real> sum;
               for_each_row(
                   rows,
                   [&](HYPRE_Int length, const Real *weights, const Real *left, const Real *right) {
                       sum.add(length,
                               [=](HYPRE_Int i) { return weights[i] * left[i] * right[i]; });
                   },
                   factors_.weights[box], view(x), view(y));
               sums.dot = sum.total();
           })
        .dot;
}

} // namespace hypre_ep::compact

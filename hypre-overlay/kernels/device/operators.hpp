// SPDX-License-Identifier: Apache-2.0 OR MIT
// The cycle's operators on a device. Each is one launch for each box and does not communicate, so
// the ghosts of x must be current. A `sum` may be null.
#pragma once

#include "ep/device/sum.hpp"
#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"

namespace hypre_ep::device {

// out = in, or 0 without `in`.
void assign(const Vector *in, const Vector &out);
// out = weight b / diag(A)
void sweep_from_zero(const Matrix &a, const Vector &b, Real weight, const Vector &out);
// out = x + weight (b - A x) / diag(A), where x is another vector. Sums <b, out>.
void sweep(const Matrix &a, const Vector &b, Real weight, const Vector &x, const Vector &out,
           Sum *sum);
// r = b - A x. Sums <r, r>.
void residual(const Matrix &a, const Vector &b, const Vector &x, const Vector &r, Sum *sum);
// Sums <x, y>.
void dot(const Vector &x, const Vector &y, Sum &sum);

constexpr HYPRE_Int no_box = -1;

struct Interpolation {
    const Matrix &weights;
    int axis;
    const Vector &coarse;
    const HYPRE_Int *coarse_box; // for each fine box; no_box if it keeps no cell
    const Vector &ghosts;        // a fine vector, whose ghosts hold other boxes' coarse values
};

// out = x + P coarse. A null x is zero, and a null `out` keeps nothing. Sums <out, out>.
void correct(const Interpolation &interpolation, const Vector *x, const Vector *out, Sum *sum);

// Sums 1 for each value that is not 0.
void count_nonzeros(const Region &region, const View<Real> &values, Sum &sum);

} // namespace hypre_ep::device

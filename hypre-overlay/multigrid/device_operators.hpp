// SPDX-License-Identifier: Apache-2.0 OR MIT
// The cycle's operators on a device. Each is one launch for each box and does not communicate, so
// the ghosts of x must be current. A `sum` may be null.
#pragma once

#include "ep/device/sum.hpp"
#include "ep/multigrid/shape.hpp"

namespace hypre_ep::device {

using Vector = hypre_StructVector;

struct System {
    hypre_StructMatrix *a;
    const Shape &shape;
    Vector *b;
};

// `out` = weight b / diagonal.
void sweep_from_zero(const System &system, Real weight, Vector *out);

// `out` = a weighted Jacobi sweep of x, which is another vector. Sums b times `out`.
void sweep(const System &system, Real weight, Vector *x, Vector *out, Sum *sum);

// r = b - A x. Sums its square.
void residual(const System &system, Vector *x, Vector *r, Sum *sum);

void dot(Vector *x, Vector *y, Sum &sum);

constexpr HYPRE_Int no_box = -1;

struct Interpolation {
    hypre_StructMatrix *weights;
    int axis;
    Vector *coarse;
    const HYPRE_Int *coarse_box; // for each fine box; no_box if it keeps no cell
    Vector *ghosts;              // a fine vector, whose ghosts hold other boxes' coarse values
};

// `out` = x + P coarse. A null x is zero, and a null `out` keeps nothing. Sums the square.
void correct(const Interpolation &interpolation, Vector *x, Vector *out, Sum *sum);

void count_nonzeros(const Region &region, const View<Real> &values, Sum &sum);

} // namespace hypre_ep::device

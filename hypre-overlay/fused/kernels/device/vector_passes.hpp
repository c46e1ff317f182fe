// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG's vector operations on a device. None waits, so a program may record them. Sums are added to
// places on the device.
#pragma once

#include "ep/device/sum.hpp"
#include "ep/fused/kernels/vector_passes.hpp"

namespace hypre_ep::device {

void product_and_dot(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts, Real *dot);

// r = b - A x. x's ghosts must be current, and `r_dot_r` may be null.
void residual(const Matrix &a, const Vector &x, const Vector &b, const Vector &r, Real *r_dot_r);

void inner_product(const Vector &x, const Vector &y, Real *dot);

// x += alpha p and r -= alpha s. With alpha = 0, neither p nor s is read.
void step_and_square(Scalar<Real> alpha, const Vector &p, const Vector &s, const Vector &x,
                     const Vector &r, Real *r_dot_r);

// p = z + beta p. With beta = 0, p is not read.
void update_direction(const Vector &z, Scalar<Real> beta, const Vector &p);

} // namespace hypre_ep::device

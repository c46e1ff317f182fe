// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/kernels/vector_passes.hpp"

#include "ep/kernels/planes.hpp"
#include "ep/kernels/pointwise.hpp"
#include "ep/kernels/product.hpp"

namespace hypre_ep {
namespace {

Real residual_and_square(const Matrix &a, const Vector &x, const Vector &b, const Vector &r) {
    return sum_over_planes(x, [&](HYPRE_Int box, const Region &part) {
        const View<Real> out = r[box];
        stencil_on(a, x, box, part).residual(b[box], out);
        return dot(part, out, out);
    });
}

Real inner_product(const Vector &x, const Vector &y) {
    return sum_over_planes(
        x, [&](HYPRE_Int box, const Region &part) { return dot(part, x[box], y[box]); });
}

Real step_and_square(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                     const Vector &r) {
    return sum_over_planes(r, [&](HYPRE_Int box, const Region &part) {
        LaneSum<Real> sum;
        for_each_row(
            part,
            [&, alpha](HYPRE_Int length, const Real *p_row, const Real *s_row, Real *x_row,
                       Real *r_row) {
                sum.add(length, [=](HYPRE_Int i) {
                    const Real residual = r_row[i] - alpha * s_row[i];
                    x_row[i] += alpha * p_row[i];
                    r_row[i] = residual;
                    return residual * residual;
                });
            },
            p[box], s[box], x[box], r[box]);
        return sum.total();
    });
}

void update_direction(const Vector &z, Real beta, const Vector &p) {
    sum_over_planes(p, [&](HYPRE_Int box, const Region &part) {
        for_each_row(
            part,
            [beta](HYPRE_Int length, const Real *z_row, Real *p_row) {
#pragma omp simd
                for (HYPRE_Int i = 0; i < length; ++i) {
                    p_row[i] = z_row[i] + beta * p_row[i];
                }
            },
            z[box], p[box]);
        return Real(0);
    });
}

} // namespace

const VectorPasses host_passes{residual_and_square, product_and_dot, inner_product, step_and_square,
                               update_direction};

} // namespace hypre_ep

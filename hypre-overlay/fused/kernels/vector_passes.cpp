// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/vector_passes.hpp"

#include "ep/fused/kernels/pointwise.hpp"
#include "ep/fused/kernels/product.hpp"
#include "ep/fused/kernels/row_update.hpp"
#include "ep/grid/planes.hpp"

namespace hypre_ep {
namespace {

Real residual_and_square(const Matrix &a, const Vector &x, const Vector &b, const Vector &r) {
    return sum_over_planes(x, [&](Int box, const Region &part) {
        const View<Real> out = r[box];
        stencil_on(a, x, box, part).residual(b[box], out);
        return dot(part, out, out);
    });
}

Real inner_product(const Vector &x, const Vector &y) {
    return sum_over_planes(x,
                           [&](Int box, const Region &part) { return dot(part, x[box], y[box]); });
}

Real step_and_square(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                     const Vector &r) {
    return sum_over_planes(r, [&](Int box, const Region &part) {
        LaneSum<Real> sum;
        for_each_row(
            part,
            [&, alpha](Int length, const Real *p_row, const Real *s_row, Real *x_row, Real *r_row) {
                update_row(sum, alpha, length, p_row, s_row, x_row, r_row);
            },
            p[box], s[box], x[box], r[box]);
        return sum.total();
    });
}

void update_direction(const Vector &z, Real beta, const Vector &p) {
    sum_over_planes(p, [&](Int box, const Region &part) {
        for_each_row(
            part,
            [beta](Int length, const Real *z_row, Real *p_row) {
#pragma omp simd
                for (Int i = 0; i < length; ++i) {
                    p_row[i] = z_row[i] + beta * p_row[i];
                }
            },
            z[box], p[box]);
        return Real(0);
    });
}

void assign(const Vector *in, const Vector &out) {
    sum_over_planes(out, [&](Int box, const Region &part) {
        in != nullptr ? copy(part, (*in)[box], out[box]) : fill_zero(part, out[box]);
        return Real(0);
    });
}

void combine(Real a, const Vector &x, Real b, const Vector &y, Real c, const Vector &z,
             const Vector &out) {
    sum_over_planes(out, [&](Int box, const Region &part) {
        for_each_row(
            part,
            [=](Int length, const Real *xs, const Real *ys, const Real *zs, Real *outs) {
#pragma omp simd
                for (Int i = 0; i < length; ++i) {
                    outs[i] = a * xs[i] + b * ys[i] + c * zs[i];
                }
            },
            x[box], y[box], z[box], out[box]);
        return Real(0);
    });
}

void fill_with_noise(const Vector &out) {
    for_each_box(out.boxes, [&](Int box, const Region &cells) {
        const View<Real> values = out[box];
        for (Int k = cells.lo[2]; k <= cells.hi[2]; ++k) {
            for (Int j = cells.lo[1]; j <= cells.hi[1]; ++j) {
                for (Int i = cells.lo[0]; i <= cells.hi[0]; ++i) {
                    *values.at(i, j, k) = noise_at(i, j, k);
                }
            }
        }
    });
}

} // namespace

const VectorPasses host_passes{
    residual_and_square, product_and_dot, inner_product, step_and_square,
    update_direction,    assign,          combine,       fill_with_noise};

} // namespace hypre_ep

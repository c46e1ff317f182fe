// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/krylov/vector_passes.hpp"

#include "ep/krylov/planes.hpp"
#include "ep/krylov/product.hpp"
#include "ep/multigrid/pointwise.hpp"

namespace hypre_ep {
namespace {

Real residual_and_square(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *b,
                         hypre_StructVector *r) {
    Shape shape;
    shape.read(hypre_StructMatrixStencil(a));
    return sum_over_planes(x, [&](HYPRE_Int box, const Region &part) {
        const View<Real> out = view_of(r, box);
        stencil_on(a, shape, x, box, part).residual(view_of(b, box), out);
        return dot(part, out, out);
    });
}

Real inner_product(hypre_StructVector *x, hypre_StructVector *y) {
    return sum_over_planes(x, [=](HYPRE_Int box, const Region &part) {
        return dot(part, view_of(x, box), view_of(y, box));
    });
}

Real step_and_square(Real alpha, hypre_StructVector *p, hypre_StructVector *s,
                     hypre_StructVector *x, hypre_StructVector *r) {
    return sum_over_planes(r, [=](HYPRE_Int box, const Region &part) {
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
            view_of(p, box), view_of(s, box), view_of(x, box), view_of(r, box));
        return sum.total();
    });
}

void turn_direction(hypre_StructVector *z, Real beta, hypre_StructVector *p) {
    sum_over_planes(p, [=](HYPRE_Int box, const Region &part) {
        for_each_row(
            part,
            [beta](HYPRE_Int length, const Real *z_row, Real *p_row) {
#pragma omp simd
                for (HYPRE_Int i = 0; i < length; ++i) {
                    p_row[i] = z_row[i] + beta * p_row[i];
                }
            },
            view_of(z, box), view_of(p, box));
        return Real(0);
    });
}

} // namespace

const VectorPasses host_passes{residual_and_square, product_and_dot, inner_product, step_and_square,
                               turn_direction};

} // namespace hypre_ep

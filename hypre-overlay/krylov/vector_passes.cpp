// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/krylov/vector_passes.hpp"

#include "ep/loops/tiles.hpp"
#include "ep/multigrid/pointwise.hpp"
#include "ep/multigrid/stencil.hpp"

namespace hypre_ep {
namespace {

// Adds up `work(box, part of one plane)` over a vector's cells.
template <class Work>
Real sum_over_planes(hypre_StructVector *vector, const Work &work) {
    hypre_StructGrid *grid = hypre_StructVectorGrid(vector);
    Real total = 0;
    for (HYPRE_Int box = 0; box < hypre_StructGridNumBoxes(grid); ++box) {
        const Region region = region_of(hypre_StructGridBox(grid, box));
        if (region.empty()) {
            continue;
        }
        const HYPRE_Int rows = region.size(1);
        total +=
            Tiles(rows * region.size(2), region.cells()).sum([&](HYPRE_Int first, HYPRE_Int last) {
                Real sum = 0;
                while (first < last) {
                    const HYPRE_Int j = first % rows;
                    const HYPRE_Int count = std::min(last - first, rows - j);
                    sum += work(box, region.plane(region.lo[2] + first / rows)
                                         .with(1, region.lo[1] + j, region.lo[1] + j + count - 1));
                    first += count;
                }
                return sum;
            });
    }
    return total;
}

template <class Work>
Real sum_over_stencils(hypre_StructMatrix *a, hypre_StructVector *x, const Work &work) {
    Shape shape;
    shape.read(hypre_StructMatrixStencil(a));
    return sum_over_planes(x, [&](HYPRE_Int box, const Region &part) {
        const View<Real> values = view_of(x, box);
        const Coefficients<Real> coefficients =
            coefficients_of(a, box, as_real(hypre_StructMatrixData(a)));
        return work(box, part,
                    PlaneStencil<Real>(shape, coefficients, {values, values, values}, part));
    });
}

Real residual_and_square(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *b,
                         hypre_StructVector *r) {
    return sum_over_stencils(
        a, x, [=](HYPRE_Int box, const Region &part, const PlaneStencil<Real> &stencil) {
            const View<Real> out = view_of(r, box);
            stencil.residual(view_of(b, box), out);
            return dot(part, out, out);
        });
}

Real product_and_dot(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *product) {
    return sum_over_stencils(
        a, x, [=](HYPRE_Int box, const Region &part, const PlaneStencil<Real> &stencil) {
            const View<Real> out = view_of(product, box);
            stencil.product(out);
            return dot(part, out, view_of(x, box));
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

const VectorPasses host_passes{residual_and_square, product_and_dot, step_and_square,
                               turn_direction};

} // namespace hypre_ep

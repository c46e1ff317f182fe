// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG's vector operations on a device, each one launch for each box.
#include "ep/krylov/vector_passes.hpp"

#include "ep/multigrid/device_cells.hpp"
#include "ep/multigrid/device_operators.hpp"

namespace hypre_ep {
namespace {

using namespace device;

Shape shape_of(hypre_StructMatrix *a) {
    Shape shape;
    shape.read(hypre_StructMatrixStencil(a));
    return shape;
}

Real residual_and_square(hypre_StructMatrix *a, Vector *x, Vector *b, Vector *r) {
    Sum sum;
    residual({a, shape_of(a), b}, x, r, &sum);
    return static_cast<Real>(sum.total());
}

Real product_and_dot(hypre_StructMatrix *a, Vector *x, Vector *product, hypre_CommHandle *ghosts) {
    hypre_FinalizeIndtComputations(ghosts);
    const Shape shape = shape_of(a);
    Sum sum;
    for_each_box(x, [&](HYPRE_Int box, const Region &cells) {
        const Stencil stencil(a, shape, x, box);
        const View<Real> result = view_of(product, box);
        for_each_cell(cells, &sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real value = stencil.product(cell);
            cell.in(result) = value;
            return value * stencil.x(cell);
        });
    });
    return static_cast<Real>(sum.total());
}

Real inner_product(Vector *x, Vector *y) {
    Sum sum;
    dot(x, y, sum);
    return static_cast<Real>(sum.total());
}

Real step_and_square(Real alpha, Vector *p, Vector *s, Vector *x, Vector *r) {
    Sum sum;
    for_each_box(r, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> direction = view_of(p, box);
        const View<Real> product = view_of(s, box);
        const View<Real> solution = view_of(x, box);
        const View<Real> rest = view_of(r, box);
        for_each_cell(cells, &sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real value = cell.in(rest)-alpha * cell.in(product);
            cell.in(solution) += alpha * cell.in(direction);
            cell.in(rest) = value;
            return value * value;
        });
    });
    return static_cast<Real>(sum.total());
}

void turn_direction(Vector *z, Real beta, Vector *p) {
    for_each_box(p, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> preconditioned = view_of(z, box);
        const View<Real> direction = view_of(p, box);
        for_each_cell(cells, nullptr, [=] HYPRE_EP_SHARED(const Cell &cell) {
            cell.in(direction) = cell.in(preconditioned) + beta * cell.in(direction);
        });
    });
}

} // namespace

const VectorPasses device_passes{residual_and_square, product_and_dot, inner_product,
                                 step_and_square, turn_direction};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG's vector operations on a device, each one launch for each box.
#include "ep/kernels/vector_passes.hpp"

#include "ep/kernels/device/cells.hpp"
#include "ep/kernels/device/operators.hpp"

namespace hypre_ep {
namespace {

using namespace device;

Real residual_and_square(const Matrix &a, const Vector &x, const Vector &b, const Vector &r) {
    Sum sum;
    residual(a, b, x, r, &sum);
    return static_cast<Real>(sum.total());
}

Real product_and_dot(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts) {
    ghosts.run(x);
    Sum sum;
    for_each_box(x.boxes, [&](HYPRE_Int box, const Region &cells) {
        const BoxStencil stencil(a, x, box);
        const View<Real> result = product[box];
        for_each_cell(cells, &sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real value = stencil.product(cell);
            cell.in(result) = value;
            return value * stencil.x(cell);
        });
    });
    return static_cast<Real>(sum.total());
}

Real inner_product(const Vector &x, const Vector &y) {
    Sum sum;
    dot(x, y, sum);
    return static_cast<Real>(sum.total());
}

Real step_and_square(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                     const Vector &r) {
    Sum sum;
    for_each_box(r.boxes, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> direction = p[box];
        const View<Real> product = s[box];
        const View<Real> solution = x[box];
        const View<Real> rest = r[box];
        for_each_cell(cells, &sum, [=] HYPRE_EP_SHARED(const Cell &cell) {
            const Real value = cell.in(rest)-alpha * cell.in(product);
            cell.in(solution) += alpha * cell.in(direction);
            cell.in(rest) = value;
            return value * value;
        });
    });
    return static_cast<Real>(sum.total());
}

void update_direction(const Vector &z, Real beta, const Vector &p) {
    for_each_box(p.boxes, [&](HYPRE_Int box, const Region &cells) {
        const View<Real> preconditioned = z[box];
        const View<Real> direction = p[box];
        for_each_cell(cells, nullptr, [=] HYPRE_EP_SHARED(const Cell &cell) {
            cell.in(direction) = cell.in(preconditioned) + beta * cell.in(direction);
        });
    });
}

} // namespace

const VectorPasses device_passes{residual_and_square, product_and_dot, inner_product,
                                 step_and_square, update_direction};

} // namespace hypre_ep

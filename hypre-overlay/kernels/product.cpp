// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/kernels/product.hpp"

#include "ep/kernels/planes.hpp"
#include "ep/kernels/pointwise.hpp"

#include <optional>

namespace hypre_ep {
namespace {

std::optional<Interior> interior_of(const VectorExchange &ghosts, const Vector &x, HYPRE_Int box) {
    Interior interior(x.boxes[box]);
    const bool pays = Interior::may_pay(x.boxes[box]) && ghosts.avoid_messages(x, box, interior) &&
                      interior.pays(2, 0);
    return pays ? std::optional(interior) : std::nullopt;
}

} // namespace

Real product_and_dot(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts) {
    Real total = 0;
    const auto multiply = [&](HYPRE_Int box, const Region &region) {
        total += sum_over_planes(region, [&](const Region &part) {
            const View<Real> out = product[box];
            stencil_on(a, x, box, part).product(out);
            return dot(part, out, x[box]);
        });
    };

    ghosts.start(x);
    for_each_box(x.boxes, [&](HYPRE_Int box, const Region & /*cells*/) {
        if (const std::optional<Interior> interior = interior_of(ghosts, x, box)) {
            ++counters.overlaps;
            multiply(box, interior->slab(0, 2));
            ghosts.poll();
            multiply(box, interior->slab(1, 2));
        }
    });
    ghosts.finish();
    for_each_box(x.boxes, [&](HYPRE_Int box, const Region &cells) {
        if (const std::optional<Interior> interior = interior_of(ghosts, x, box)) {
            interior->for_each_in_border([&](const Region &part) { multiply(box, part); });
        } else {
            multiply(box, cells);
        }
    });
    return total;
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/product.hpp"

#include "ep/fused/kernels/pointwise.hpp"

#include <optional>

namespace hypre_ep {
namespace {

std::optional<Interior> interior_of(const VectorExchange &ghosts, const Vector &x, Int box) {
    Interior interior(x.boxes[box]);
    const bool pays = Interior::may_pay(x.boxes[box]) && ghosts.avoid_messages(x, box, interior) &&
                      interior.pays(2, 0);
    return pays ? std::optional(interior) : std::nullopt;
}

// Adds up `sum_of(box, part, the product)` over parts that have just been computed.
template <class SumOf>
auto product_and_sum(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts, const SumOf &sum_of) {
    decltype(sum_of(0, Region(), View<Real>())) total{};
    const auto multiply = [&](Int box, const Region &region) {
        total += sum_over_planes(region, [&](const Region &part) {
            const View<Real> out = product[box];
            stencil_on(a, x, box, part).product(out);
            return sum_of(box, part, out);
        });
    };

    ghosts.start(x);
    for_each_box(x.boxes, [&](Int box, const Region & /*cells*/) {
        if (const std::optional<Interior> interior = interior_of(ghosts, x, box)) {
            ++counters.overlaps;
            multiply(box, interior->slab(0, 2));
            ghosts.poll();
            multiply(box, interior->slab(1, 2));
        }
    });
    ghosts.finish();
    for_each_box(x.boxes, [&](Int box, const Region &cells) {
        if (const std::optional<Interior> interior = interior_of(ghosts, x, box)) {
            interior->for_each_in_border([&](const Region &part) { multiply(box, part); });
        } else {
            multiply(box, cells);
        }
    });
    return total;
}

} // namespace

Real product_and_dot(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts) {
    return product_and_sum(
        a, x, product, ghosts,
        [&](Int box, const Region &part, const View<Real> &out) { return dot(part, out, x[box]); });
}

SumPair product_and_dots(const Matrix &a, const Vector &x, const Vector &product,
                         const Vector &other, VectorExchange &ghosts) {
    return product_and_sum(a, x, product, ghosts,
                           [&](Int box, const Region &part, const View<Real> &out) {
                               return SumPair{dot(part, out, other[box]), dot(part, out, out)};
                           });
}

} // namespace hypre_ep

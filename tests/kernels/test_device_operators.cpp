// SPDX-License-Identifier: Apache-2.0 OR MIT
// The device cycle's operators, emulated on the host, against plain loops.
#include "tests/support/kernel_data.hpp"

#include "ep/kernels/device/operators.hpp"

#include <HYPRE_switches.h>

using namespace hypre_ep;

namespace {

void check_operators(Random &random) {
    const Region cells = random_region(random, 3);
    StencilMatrix<double> a(random, cells);
    Values<double> x(random, cells);
    Values<double> b(random, cells, 0);
    const Values<double> before(random, cells, 2);
    Values<double> out = before;
    const auto residual = [&](const Index &cell) { return b[cell] - a.times(x, cell); };

    const Vector source = b.vector();
    device::assign(&source, out.vector());
    check_equal(before.with([&](const Index &cell) { return b[cell]; }), out);

    device::assign(nullptr, out.vector());
    check_equal(before.with([](const Index & /*cell*/) { return 0; }), out);

    device::sweep_from_zero(a.matrix(), b.vector(), 0.75, out.vector());
    check_equal(before.with([&](const Index &cell) { return 0.75 * b[cell] / a.diagonal(cell); }),
                out);

    device::Sum after_sweep;
    device::sweep(a.matrix(), b.vector(), 0.75, x.vector(), out.vector(), &after_sweep);
    check_equal(before.with([&](const Index &cell) {
        return x[cell] + 0.75 * residual(cell) / a.diagonal(cell);
    }),
                out);
    check_dot(after_sweep.total(), b, out);

    device::Sum square;
    device::residual(a.matrix(), b.vector(), x.vector(), out.vector(), &square);
    check_equal(before.with(residual), out);
    check_dot(square.total(), out, out);

    device::Sum product;
    device::dot(x.vector(), b.vector(), product);
    check_dot(product.total(), x, b);

    b = b.with([&](const Index &cell) { return std::max(0.0, b[cell]); });
    device::Sum nonzeros;
    device::count_nonzeros(cells, b.view(), nonzeros);
    CHECK(nonzeros.total() == cells.cells() - std::count(b.data.begin(), b.data.end(), 0));
}

void check_correction(Random &random) {
    const Region cells = random_region(random, 3);
    const int axis = random.between(0, 2);
    const Region kept = cells.coarsened(axis);
    Values<double> below(random, kept);
    Values<double> above(random, kept);
    Values<double> whole(random, kept);
    // The box's own coarse vector lacks its neighbours' values, which lie in a fine vector's
    // ghosts.
    Values<double> coarse =
        Values<double>(random, kept).with([&](const Index &cell) { return whole[cell]; });
    Values<double> ghosts(random, cells);
    for (const int beyond : {cells.lo[axis] - 1, cells.hi[axis] + 1}) {
        for_each_index(
            cells.with(axis, beyond, beyond % 2 == 0 ? beyond : beyond - 1),
            [&](const Index &cell) { ghosts[cell] = whole[moved(cell, axis, beyond / 2)]; });
    }
    std::vector<double> both = below.data;
    both.insert(both.end(), above.data.begin(), above.data.end());
    const HYPRE_Int starts[] = {0, static_cast<HYPRE_Int>(below.data.size())};
    const HYPRE_Int *starts_of_box = starts;
    Matrix weights;
    weights.stored = {&below.stored, 1};
    weights.data = both.data();
    weights.starts = &starts_of_box;
    const HYPRE_Int coarse_box = kept.empty() ? device::no_box : 0;

    Values<double> x(random, cells);
    const Values<double> before(random, cells, 2);
    Values<double> out = before;
    const Vector old = x.vector();
    const Vector result = out.vector();
    const bool has_old = random.one_in(2);
    device::Sum square;
    device::correct({weights, axis, coarse.vector(), &coarse_box, ghosts.vector()},
                    has_old ? &old : nullptr, &result, &square);
    check_equal(before.with([&](const Index &cell) {
        return (has_old ? x[cell] : 0) + interpolated(axis, below, above, whole, cell);
    }),
                out);
    check_dot(square.total(), out, out);
}

} // namespace

TEST_CASE("the device's sweeps, residual and sums equal plain loops") {
    HYPRE_SetEmulateDevice("staged");
    for_each_seed(check_operators);
}

TEST_CASE("the device's interpolation equals a plain loop") {
    HYPRE_SetEmulateDevice("staged");
    for_each_seed(check_correction);
}

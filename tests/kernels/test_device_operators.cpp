// SPDX-License-Identifier: Apache-2.0 OR MIT
// The device cycle's operators, emulated on the host, against plain loops.
#include "tests/support/kernel_data.hpp"

#include "ep/fused/kernels/device/nonzeros.hpp"
#include "ep/fused/kernels/device/operators.hpp"

#include <HYPRE_switches.h>

using namespace hypre_ep;

namespace {

// Returns the sum.
template <class Body>
double run(const Region &cells, const Body &body, int colour = device::both_colours) {
    device::Batch<device::Cells<Body>> batch;
    device::Cells<Body>::add(batch, cells, body, colour);
    if constexpr (std::is_same_v<typename Body::Result, Real>) {
        return device::sum_of<Real>([&](Real *sum) { batch.submit(sum); });
    } else {
        batch.submit();
        return 0;
    }
}

void check_operators(Random &random) {
    const Region cells = random_region(random, 3);
    StencilMatrix<double> a(random, cells);
    Values<double> x(random, cells);
    Values<double> b(random, cells, 0);
    const Values<double> before(random, cells, 2);
    Values<double> out = before;
    const Matrix matrix = a.matrix();
    const auto residual = [&](const Index &cell) { return b[cell] - a.times(x, cell); };
    const auto stencil = [&](device::StencilPass pass) {
        return device::ApplyStencil<Real>(pass, matrix.stencil, matrix[0], b.view(), x.view(),
                                          out.view(), 0.75);
    };

    const int colour = random.between(0, 1);
    run(cells, device::Assign{b.view(), out.view()}, colour);
    Values<double> one_colour = before;
    for_each_index(cells, [&](const Index &cell) {
        one_colour[cell] =
            ((cell[0] + cell[1] + cell[2]) & 1) == colour ? b[cell] : one_colour[cell];
    });
    check_equal(one_colour, out);

    run(cells, device::Assign{{}, out.view()});
    check_equal(before.with([](const Index & /*cell*/) { return 0; }), out);

    run(cells, device::RelaxFromZero<Real>{matrix[0].of(matrix.stencil.centre), b.view(),
                                           out.view(), 0.75});
    check_equal(before.with([&](const Index &cell) { return 0.75 * b[cell] / a.diagonal(cell); }),
                out);

    const double after_sweep = run(cells, stencil(device::StencilPass::relax));
    check_equal(before.with([&](const Index &cell) {
        return x[cell] + 0.75 * residual(cell) / a.diagonal(cell);
    }),
                out);
    check_dot(after_sweep, b, out);

    const double square = run(cells, stencil(device::StencilPass::residual));
    check_equal(before.with(residual), out);
    check_dot(square, out, out);

    b = b.with([&](const Index &cell) { return std::max(0.0, b[cell]); });
    Array<CountedValues> counted;
    counted.push_back({cells, b.view(), 3});
    counted.push_back({cells, b.view(), -1});
    CHECK(count_nonzeros(counted) ==
          2 * (cells.cells() - std::count(b.data.begin(), b.data.end(), 0)));
}

void check_correction(Random &random) {
    const Region cells = random_region(random, 3);
    const int axis = random.between(0, 2);
    const Region kept = cells.coarsened(axis);
    Values<double> below(random, kept);
    Values<double> above(random, kept);
    Values<double> coarse(random, kept);
    const HYPRE_Int start = 0;
    const device::Weights<Real> weights({below.view(), &start, 1, above.view()}, axis);

    Values<double> x(random, cells);
    const Values<double> before(random, cells, 2);
    Values<double> out = before;
    const bool has_old = random.one_in(2);
    const double square =
        run(cells, device::Correct<Real>{weights, coarse.view(), has_old ? x.view() : View<Real>{},
                                         out.view()});
    check_equal(before.with([&](const Index &cell) {
        return (has_old ? x[cell] : 0) + interpolated(axis, below, above, coarse, cell);
    }),
                out);
    check_dot(square, out, out);
}

} // namespace

TEST_CASE("the device's sweeps, residual and sums equal plain loops", "[seeds]") {
    HYPRE_SetEmulateDevice("staged");
    for_each_seed(check_operators);
}

TEST_CASE("the device's interpolation equals a plain loop", "[seeds]") {
    HYPRE_SetEmulateDevice("staged");
    for_each_seed(check_correction);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The kernels that work on one plane, against plain loops, in both precisions.
#include "tests/support/kernel_data.hpp"

#include "ep/fused/kernels/grid_transfer.hpp"

using namespace hypre_ep;

namespace {

bool has_colour(const Index &cell, int colour) {
    return (cell[0] + cell[1] + cell[2] + colour) % 2 == 0;
}

template <class T>
void check_stencil(Random &random) {
    const Region cells = random_region(random, 1);
    StencilMatrix<T> a(random, cells);
    Values<T> x(random, cells);
    Values<T> b(random, cells, 0);
    const Values<T> before(random, cells, 2);
    Values<T> out = before;
    const PlaneStencil<T> stencil(a.stencil, a.coefficients(), {x.view(), x.view(), x.view()},
                                  cells);
    const auto residual = [&](const Index &cell) { return b[cell] - a.times(x, cell); };

    stencil.product(out.view());
    check_equal(before.with([&](const Index &cell) { return a.times(x, cell); }), out);

    stencil.residual(b.view(), out.view());
    check_equal(before.with(residual), out);

    Values<T> old = out = before;
    PlaneStencil<T>(stencil).every(2).subtract_neighbours(b.view(), out.view());
    check_equal(before.with([&](const Index &cell) {
        return (cell[1] - cells.lo[1]) % 2 == 0 ? residual(cell) + a.diagonal(cell) * x[cell]
                                                : old[cell];
    }),
                out);

    stencil.jacobi(b.view(), T(0.75), out.view());
    check_equal(before.with([&](const Index &cell) {
        return x[cell] + 0.75 * residual(cell) / a.diagonal(cell);
    }),
                out);

    for (const int colour : {0, 1}) {
        stencil.gauss_seidel(b.view(), colour, out.view());
        check_equal(before.with([&](const Index &cell) {
            return x[cell] + (has_colour(cell, colour) ? residual(cell) / a.diagonal(cell) : 0);
        }),
                    out);
    }
}

void check_scaled_floats(Random &random) {
    constexpr double factor = 4;
    const Region cells = random_region(random, 1);
    StencilMatrix<float> floats(random, cells);
    Values<double> x(random, cells);
    Values<double> b(random, cells, 0);
    std::vector<double> doubles(floats.data.begin(), floats.data.end());
    for (double &value : doubles) {
        value /= factor;
    }
    const View<double> views[] = {x.view(), x.view(), x.view()};
    const PlaneStencil<double, float> narrow(floats.stencil, floats.coefficients(), views, cells,
                                             factor);
    const PlaneStencil<double> wide(
        floats.stencil, {packed_view(doubles.data(), floats.stored), floats.starts.data()}, views,
        cells);
    Values<double> expected = b;
    Values<double> actual = b;

    wide.residual(b.view(), expected.view());
    narrow.residual(b.view(), actual.view());
    check_equal(expected, actual);

    wide.jacobi(b.view(), 0.75, expected.view());
    narrow.jacobi(b.view(), 0.75, actual.view());
    check_equal(expected, actual);
}

template <class T>
void check_pointwise(Random &random) {
    const Region cells = random_region(random, 1);
    Values<T> b(random, cells, 0);
    Values<T> old(random, cells);
    Values<T> diagonal = old.with([&](const Index &cell) { return 3 - old[cell]; });
    Values<double> wide(random, cells);
    const Values<T> before(random, cells, 2);
    Values<T> out = before;

    check_dot(dot(cells, b.view(), old.view()), b, old);

    convert(cells, wide.view(), 0.25, out.view());
    check_equal(before.with([&](const Index &cell) { return wide[cell] / 4; }), out);

    copy(cells, b.view(), out.view());
    check_equal(before.with([&](const Index &cell) { return b[cell]; }), out);

    fill_zero(cells, out.view());
    check_equal(before.with([](const Index & /*cell*/) { return 0; }), out);

    start_jacobi(cells, diagonal.view(), b.view(), T(0.75), out.view());
    check_equal(before.with([&](const Index &cell) { return 0.75 * b[cell] / diagonal[cell]; }),
                out);

    const int colour = random.between(0, 1);
    start_gauss_seidel(cells, diagonal.view(), b.view(), colour, out.view());
    check_equal(before.with([&](const Index &cell) {
        return has_colour(cell, colour) ? b[cell] / diagonal[cell] : T{0};
    }),
                out);
}

template <class T>
void check_transfer(Random &random) {
    const Region cells = random_region(random, 1);
    const int axis = random.between(0, 2);
    const Region kept = cells.coarsened(axis);
    Values<T> below(random, kept);
    Values<T> above(random, kept);
    Values<T> coarse(random, kept, 2);
    Values<T> fine(random, cells);
    const GridTransfer<T> transfer{axis, below.view(), above.view()};

    Values<T> out = fine;
    transfer.correct(cells, coarse.view(), out.view(), out.view());
    check_equal(fine.with([&](const Index &cell) {
        return fine[cell] + interpolated(axis, below, above, coarse, cell);
    }),
                out);

    transfer.interpolate(cells, coarse.view(), out.view());
    check_equal(fine.with([&](const Index &cell) {
        return interpolated(axis, below, above, coarse, cell);
    }),
                out);
    check_dot(transfer.correction_squared(cells, coarse.view()), out, out);

    out = coarse;
    transfer.restrict_to(cells, {fine.view(), fine.view(), fine.view()}, out.view());
    check_equal(coarse.with([&](const Index &cell) {
        const int c = cell[axis];
        return fine[moved(cell, axis, 2 * c)] +
               above[moved(cell, axis, c - 1)] * fine[moved(cell, axis, 2 * c - 1)] +
               below[cell] * fine[moved(cell, axis, 2 * c + 1)];
    }),
                out);
}

} // namespace

TEST_CASE("products, residuals and sweeps with any near stencil equal plain loops", "[seeds]") {
    for_each_seed(check_stencil<double>);
    for_each_seed(check_stencil<float>);
}

TEST_CASE("scaled float coefficients act on double vectors as their matrix does", "[seeds]") {
    for_each_seed(check_scaled_floats);
}

TEST_CASE("the kernels that need no neighbours equal plain loops", "[seeds]") {
    for_each_seed(check_pointwise<double>);
    for_each_seed(check_pointwise<float>);
}

TEST_CASE("restriction and interpolation along each axis equal plain loops", "[seeds]") {
    for_each_seed(check_transfer<double>);
    for_each_seed(check_transfer<float>);
}

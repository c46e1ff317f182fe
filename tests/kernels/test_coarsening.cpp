// SPDX-License-Identifier: Apache-2.0 OR MIT
// PFMG's set-up, against plain loops.
#include "tests/support/kernel_data.hpp"

#include "ep/kernels/coarsening.hpp"

using namespace hypre_ep;

namespace {

Region fine_cells_of(const Region &coarse, int axis) {
    return coarse.with(axis, 2 * coarse.lo[axis], 2 * coarse.hi[axis] + 1);
}

void check_weights(Random &random) {
    const Region odd_cells = random_region(random, 2);
    const int axis = random.between(0, 2);
    StencilMatrix<double> a(random, fine_cells_of(odd_cells, axis));
    // A large diagonal keeps the divisor away from zero.
    std::for_each(a.data.begin(), a.data.end(), [](double &value) { value *= value > 1 ? 10 : 1; });
    const Values<double> before(random, odd_cells);
    Values<double> weights[] = {before, before};
    find_weights({a.stencil, a.coefficients(), axis, weights[0].view(), weights[1].view()},
                 odd_cells);
    for (const int side : {-1, 1}) {
        check_equal(before.with([&](const Index &coarse) {
            const Index cell = moved(coarse, axis, 2 * coarse[axis] + 1);
            double sums[3] = {};
            bool is_coupled = false;
            for (size_t entry = 0; entry < a.offsets.size(); ++entry) {
                sums[a.offsets[entry][axis] + 1] += a.entry(entry, cell);
                is_coupled |=
                    a.offsets[entry] == moved({}, axis, side) && a.entry(entry, cell) != 0;
            }
            return is_coupled ? -sums[side + 1] / sums[1] : 0;
        }),
                    weights[side > 0 ? 1 : 0]);
    }
}

// (P' A P) x must be P' (A (P x)).
void check_galerkin(Random &random) {
    const Region cells = random_region(random, 2);
    const int axis = random.between(0, 2);
    const Region fine = fine_cells_of(cells, axis);
    StencilMatrix<double> a(random, fine);
    Values<double> below(random, cells, 2);
    Values<double> above(random, cells, 2);
    StencilMatrix<double> coarse(random, cells);
    coarse.offsets.clear();
    coarse.starts.clear();
    coarse.stencil = {};
    for_each_index(Region{{-1, -1, -1}, {1, 1, 1}}, [&](const Index &offset) {
        coarse.starts.push_back(
            static_cast<HYPRE_Int>(coarse.offsets.size() * coarse.stored.cells()));
        coarse.offsets.push_back(offset);
        coarse.stencil.add({offset[0], offset[1], offset[2]});
    });
    coarse.data.assign(27 * coarse.stored.cells(), 0);
    find_galerkin_operator({a.stencil, a.coefficients(), axis, below.view(), above.view()}, cells,
                           coarse.stencil, 27, coarse.coefficients());

    Values<double> x(random, cells, 3);
    Values<double> fine_x = Values<double>(random, fine.grown(2), 0).with([&](const Index &cell) {
        return interpolated(axis, below, above, x, cell);
    });
    check_equal(x.with([&](const Index &cell) {
        const int c = cell[axis];
        return a.times(fine_x, moved(cell, axis, 2 * c)) +
               above[moved(cell, axis, c - 1)] * a.times(fine_x, moved(cell, axis, 2 * c - 1)) +
               below[cell] * a.times(fine_x, moved(cell, axis, 2 * c + 1));
    }),
                x.with([&](const Index &cell) { return coarse.times(x, cell); }));
}

} // namespace

TEST_CASE("interpolation weights along each axis equal a plain loop") {
    for_each_seed(check_weights);
}

TEST_CASE("the Galerkin operator is restriction times the matrix times interpolation") {
    for_each_seed(check_galerkin);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/kernel_data.hpp"

#include "ep/fused/kernels/lines/tridiagonal.hpp"

using namespace hypre_ep;

namespace {

void check_lines(Random &random) {
    Region rows = random_region(random, 1);
    rows.hi[0] += 1;
    Values<double> west(random, rows, 0);
    Values<double> east(random, rows, 0);
    Values<double> centre = west.with([&](const Index &cell) { return 4 + west[cell]; });
    Values<double> b(random, rows, 0);
    const Values<double> before(random, rows);
    Values<double> x = before;

    const Tridiagonal system(rows);
    std::vector<double> factors(system.factor_size());
    std::vector<double> scratch(system.scratch_size());
    Line lines[lines_per_bundle];
    const double *rhs[lines_per_bundle];
    double *out[lines_per_bundle];
    for (int lane = 0; lane < rows.size(1); ++lane) {
        const Index first{rows.lo[0], rows.lo[1] + lane, rows.lo[2]};
        lines[lane] = {&west[first], &centre[first], &east[first]};
        rhs[lane] = &b[first];
        out[lane] = &x[first];
        west[first] = 1;
        CHECK(!system.factor(lines[lane], lane, factors.data()));
        west[first] = east[moved(first, 0, rows.hi[0])] = 0;
        REQUIRE(system.factor(lines[lane], lane, factors.data()));
    }
    system.solve(lines, rows.size(1), factors.data(), rhs, out, scratch.data());
    check_equal(b, b.with([&](const Index &cell) {
        return west[cell] * x[moved(cell, 0, cell[0] - 1)] + centre[cell] * x[cell] +
               east[cell] * x[moved(cell, 0, cell[0] + 1)];
    }));
    check_equal(before.with([&](const Index &cell) { return x[cell]; }), x);
}

} // namespace

TEST_CASE("a bundle of lines of any length and parity is solved exactly", "[seeds]") {
    for_each_seed(check_lines);
}

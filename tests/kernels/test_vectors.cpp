// SPDX-License-Identifier: Apache-2.0 OR MIT
// The Krylov loops' passes over whole vectors, and the narrowing to floats, against plain loops.
#include "tests/support/kernel_data.hpp"

#include "ep/fused/kernels/narrowing.hpp"
#include "ep/fused/kernels/tall_skinny.hpp"
#include "ep/fused/kernels/vector_passes.hpp"

#include <HYPRE_switches.h>

using namespace hypre_ep;

namespace {

// The ghosts keep the values that they have.
struct NoExchange final : VectorExchange {
    void start(const Vector & /*x*/) override {}
    void poll() override {}
    void finish() override { ++finished; }
    bool avoid_messages(const Vector & /*x*/, HYPRE_Int /*box*/,
                        Interior & /*interior*/) const override {
        return false;
    }

    int finished = 0;
};

void check_passes(Random &random) {
    const VectorPasses &passes = vector_passes();
    const Region cells = random_region(random, 4);
    StencilMatrix<double> a(random, cells);
    Values<double> x(random, cells);
    Values<double> b(random, cells, 0);
    Values<double> p(random, cells);
    Values<double> before(random, cells, 2);
    Values<double> r = before;

    check_dot(passes.inner_product(x.vector(), b.vector()), x, b);

    check_dot(passes.residual_and_square(a.matrix(), x.vector(), b.vector(), r.vector()), r, r);
    check_equal(before.with([&](const Index &cell) { return b[cell] - a.times(x, cell); }), r);

    NoExchange ghosts;
    check_dot(passes.product_and_dot(a.matrix(), x.vector(), r.vector(), ghosts), r, x);
    check_equal(before.with([&](const Index &cell) { return a.times(x, cell); }), r);
    CHECK(ghosts.finished == 1);

    r = before;
    const Values<double> next_x =
        x.with([&](const Index &cell) { return x[cell] + 0.5 * p[cell]; });
    check_dot(passes.step_and_square(0.5, p.vector(), b.vector(), x.vector(), r.vector()), r, r);
    check_equal(next_x, x);
    check_equal(before.with([&](const Index &cell) { return before[cell] - 0.5 * b[cell]; }), r);

    const Values<double> next_p =
        p.with([&](const Index &cell) { return b[cell] + 0.25 * p[cell]; });
    passes.update_direction(b.vector(), 0.25, p.vector());
    check_equal(next_p, p);
}

struct Basis {
    Basis(Random &random, const Region &cells, int count) {
        values.reserve(count);
        for (int column = 0; column < count; ++column) {
            vectors.push_back(values.emplace_back(random, cells).vector());
        }
    }

    Columns columns() const { return {vectors.data(), static_cast<int>(vectors.size())}; }

    // start + sign * (this basis times one column of `factors`)
    Values<double> added_to(Values<double> &start, double sign, const DenseMatrix &factors,
                            int column) {
        return start.with([&](const Index &cell) {
            double sum = start[cell];
            for (size_t row = 0; row < values.size(); ++row) {
                sum += sign * values[row][cell] * factors[row][column];
            }
            return sum;
        });
    }

    std::vector<Values<double>> values;
    std::vector<Vector> vectors;
};

void check_tall_skinny(Random &random) {
    const Region cells = random_region(random, 2);
    const int old_count = random.between(1, max_columns);
    const int count = random.between(1, max_columns);
    Basis q(random, cells, old_count);
    Basis aq(random, cells, old_count);
    Basis s(random, cells, count);
    Basis as(random, cells, count);
    Values<double> x(random, cells);
    Values<double> r(random, cells);
    DenseMatrix factors;
    for (auto &row : factors) {
        std::generate(std::begin(row), std::end(row), [&] { return random.between(-9, 9) / 20.0; });
    }
    TallSkinny products;
    DenseMatrix out;

    products.multiply(q.columns(), s.columns(), out);
    for (int at = 0; at < old_count * count; ++at) {
        check_dot(out[at / count][at % count], q.values[at / count], s.values[at % count]);
    }

    std::vector<Values<double>> next_s;
    std::vector<Values<double>> next_as;
    for (int column = 0; column < count; ++column) {
        next_s.push_back(q.added_to(s.values[column], -1, factors, column));
        next_as.push_back(aq.added_to(as.values[column], -1, factors, column));
    }
    products.conjugate(q.columns(), aq.columns(), factors, s.columns(), as.columns(), r.vector(),
                       out);
    for (int column = 0; column < count; ++column) {
        check_equal(next_s[column], s.values[column]);
        check_equal(next_as[column], as.values[column]);
        for (int row = column; row <= count; ++row) {
            check_dot(out[row][column], row < count ? as.values[row] : r, s.values[column]);
        }
    }

    const Values<double> next_x = q.added_to(x, 1, factors, 0);
    const Values<double> next_r = aq.added_to(r, -1, factors, 0);
    check_dot(products.advance(q.columns(), aq.columns(), factors, x.vector(), r.vector()), r, r);
    check_equal(next_x, x);
    check_equal(next_r, r);
}

} // namespace

TEST_CASE("PCG's passes equal plain loops, on the host and on the device", "[seeds]") {
    for (const char *emulation : {"staged", "off"}) {
        CAPTURE(emulation);
        HYPRE_SetEmulateDevice(emulation);
        REQUIRE((&vector_passes() == &host_passes) == (emulation == std::string("off")));
        for_each_seed(check_passes);
    }
}

TEST_CASE("products of tall and skinny matrices equal plain loops", "[seeds][slow]") {
    HYPRE_SetEmulateDevice(GENERATE("off", "staged"));
    for_each_seed(check_tall_skinny);
}

TEST_CASE("narrowing in place rounds as a cast does, and widening gives back every bit",
          "[seeds]") {
    for_each_seed([](Random &random) {
        const int exponent = random.between(-900, 900);
        std::vector<double> original = Values<double>(random, random_region(random, 1), 0).data;
        for (double &value : original) {
            value = std::ldexp(value, exponent);
        }
        const auto count = static_cast<ptrdiff_t>(original.size());
        const double factor = std::ldexp(1.0, -exponent);
        std::vector<double> values = original;
        std::vector<double> scratch(count);
        std::vector<float> expected(count);
        std::vector<float> floats(count);
        std::transform(original.begin(), original.end(), expected.begin(),
                       [&](double value) { return static_cast<float>(value * factor); });

        narrow_in_place(values.data(), count, factor, scratch.data());
        memcpy(floats.data(), values.data(), count * sizeof(float));
        CHECK(floats == expected);
        widen_in_place(values.data(), count, factor, scratch.data());
        CHECK(values == original);
    });
}

TEST_CASE("narrowing turns what a float cannot hold into the largest one") {
    const double values[] = {1e300, -1e300};
    float floats[2];
    narrow(values, 2, 4, floats);
    CHECK(floats[0] == std::numeric_limits<float>::max());
    CHECK(floats[1] == std::numeric_limits<float>::lowest());
}

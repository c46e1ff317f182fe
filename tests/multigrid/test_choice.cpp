// SPDX-License-Identifier: Apache-2.0 OR MIT
// The choice of a cycle, with a stock solver that only counts what is asked of it.
#include "tests/support/comparison.hpp"
#include "tests/support/kernel_data.hpp"

#include "ep/fused/pfmg/choice.hpp"

using namespace hypre_ep;

namespace {

// One level, which is the bottom.
struct CountingSolver final : StockSolver {
    explicit CountingSolver(const Matrix &a) {
        levels.levels.push_back({a, {}, &box_id, -1, true, 1});
        levels.relax_type = 1;
        levels.bottom_sweeps = 1;
    }

    const StockHierarchy &hierarchy() override {
        ++calls;
        return levels;
    }
    Sweeps sweeps() const override { return {1, 1}; }
    void find_halo(size_t /*level*/, const Stencil & /*stencil*/,
                   HaloPattern & /*pattern*/) override {
        ++calls;
    }

    HYPRE_Int box_id = 0;
    StockHierarchy levels;
    int calls = 0;
};

} // namespace

TEST_CASE("all ranks decline when one must, and none asks for stock's hierarchy") {
    Random random(1);
    StencilMatrix<double> values(random, random_region(random, 3));
    Matrix a = values.matrix();
    a.grid.comm = MPI_COMM_WORLD;
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    a.on_host = rank != 1;
    CountingSolver stock(a);
    const std::string report = report_of([&] { CHECK(choose_cycle(a, stock, {}) == nullptr); });
    CHECK(mentions(report, "another rank cannot fuse"));
    CHECK(stock.calls == 0);
}

TEST_CASE("a cycle that needs stock's hierarchy asks for it, and may still decline") {
    Random random(2);
    StencilMatrix<double> values(random, random_region(random, 3));
    Matrix a = values.matrix();
    a.grid.comm = MPI_COMM_WORLD;
    CountingSolver stock(a);
    const std::string report = report_of([&] { CHECK(choose_cycle(a, stock, {}) == nullptr); });
    CHECK(mentions(report, "the grid cannot be coarsened"));
    CHECK(stock.calls == 1);
}

TEST_CASE("shapes on which a fused path is slower than stock's are left to stock's loops") {
    const bool is_line = GENERATE(true, false);
    Problem problem;
    problem.boxes = {problem.bounds = {{0, 0, 0}, is_line ? Index{99999, 0, 0} : Index{1, 1, 999}}};
    problem.owners = {0};
    problem.strength = {1, 0.8, 0.6};
    problem.solver = is_line ? Method::smg : Method::pfmg;
    problem.preconditioner = Method::none;
    problem.mark_cells();
    const Outcome expected = by_stock(problem);
    const std::string report = report_of([&] { check_same_answer(expected, by_patched(problem)); });
    CHECK(mentions(report, is_line ? "lines are few and long" : "a few cells in each plane"));
}

TEST_CASE("PFMG takes a triangular grid's stencil wherever stock does") {
    Problem problem;
    problem.strength = {1, 0.7, 0.4};
    problem.shift = 0.5;
    problem.bounds = {{0, 0, 0}, {12, 11, 0}};
    problem.owners = {0, 1};
    problem.max_iterations = 100;
    problem.ndim = 2;
    problem.boxes = {{{0, 0, 0}, {12, 4, 0}}, {{0, 5, 0}, {12, 11, 0}}};
    problem.mark_cells();
    problem.symmetric = false;
    problem.reach = 2;
    problem.stencil = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {1, 1}, {-1, -1}};
    problem.solver = Method::gmres;
    const auto settings = GENERATE(Index{2, 0, 0}, Index{1, 1, 0}, Index{1, 2, 0}, Index{1, 0, 1});
    problem.relax_type = settings[0];
    problem.rap_type = settings[1];
    problem.max_levels = settings[2];
    INFO(problem.describe());
    const Outcome outcome = by_patched(problem);
    check_same_answer(by_stock(problem), outcome);
    CHECK(problem.true_residual(outcome.values) < problem.tolerance);
    HYPRE_SetCycle("compact");
    CHECK(problem.true_residual(by_patched(problem).values) < problem.tolerance);
    HYPRE_SetCycle("stock");
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

namespace {

Problem rewritten(Problem problem, Method solver, Method preconditioner) {
    problem.solver = solver;
    problem.preconditioner = preconditioner;
    problem.shift = 1;
    problem.tolerance = 1e-10;
    problem.max_iterations = 500;
    problem.rewrite = Rewrite::between_solves;
    return problem;
}

// Stock's answer when it is told of the new values in every way.
Outcome as_written(Problem problem) {
    problem.rewrite = Rewrite::before_setup;
    problem.reassemble = true;
    return by_stock(problem);
}

} // namespace

TEST_CASE("every solver solves a rewritten matrix as written", "[seeds][slow]") {
    using M = Method;
    using Pair = std::pair<M, M>;
    const Pair methods = GENERATE(
        Pair{M::pcg, M::pfmg}, Pair{M::pcg, M::smg}, Pair{M::generic_pcg, M::diagonal},
        Pair{M::gmres, M::pfmg}, Pair{M::flex_gmres, M::jacobi}, Pair{M::lgmres, M::jacobi},
        Pair{M::bicgstab, M::pfmg}, Pair{M::hybrid, M::pfmg}, Pair{M::pfmg, M::none},
        Pair{M::smg, M::none}, Pair{M::jacobi, M::none}, Pair{M::matvec, M::none});
    Problem problem = rewritten(cube_problem(8), methods.first, methods.second);
    problem.writers = GENERATE(0b1111U, 0b0100U);
    CAPTURE(problem.describe(), problem.writers);
    const Outcome expected = as_written(problem);
    CHECK_FALSE(difference(expected, by_stock(problem)) < 1e-4);
    for (const char *precision : {"double", "single"}) {
        HYPRE_SetPrecision(precision);
        for (const Rewrite when : {Rewrite::between_solves, Rewrite::before_setup}) {
            problem.rewrite = when;
            if (static unsigned turn = 0; is_sampled(turn)) {
                CHECK(difference(expected, by_patched(problem)) < 1e-7);
            }
        }
    }
}

TEST_CASE("SparseMSG and cyclic reduction solve a rewritten matrix as written") {
    Problem cube = rewritten(cube_problem(8), Method::pcg, Method::pfmg);
    const Outcome expected = as_written(cube);
    cube.solver = Method::sparse_msg;
    CHECK(difference(expected, by_patched(cube)) < 1e-7);

    Problem line = rewritten({}, Method::cyclic_reduction, Method::none);
    line.ndim = 1;
    line.bounds = {{0, 0, 0}, {39, 0, 0}};
    line.boxes = {{{0, 0, 0}, {16, 0, 0}}, {{17, 0, 0}, {39, 0, 0}}};
    line.owners = {0, 1};
    line.writers = 0b10;
    line.mark_cells();
    CHECK(difference(as_written(line), by_patched(line)) < 1e-12);
}

TEST_CASE("a refresh equals Assemble on random grids whichever ranks wrote", "[seeds]") {
    for (unsigned seed = 0; seed < sample(80); ++seed) {
        Problem problem = rewritten(random_pfmg_problem(seed), Method::pfmg, Method::none);
        problem.symmetric = true;
        problem.max_iterations = 2;
        problem.writers = seed % 16;
        INFO(problem.describe());
        HYPRE_SetMergeBoxes(seed % 3 == 0 ? 0 : 1);
        const Layout &layout = endpoint_layouts()[seed % endpoint_layouts().size()];
        const Outcome actual =
            on_endpoints(layout, [&](MPI_Comm comm) { return patched::solve(problem, comm); });
        problem.reassemble = true;
        check_same_answer(by_stock(problem), actual);
    }
}

TEST_CASE("SMG repeats its set-up only for new values") {
    Problem problem = rewritten(cube_problem(8), Method::smg, Method::none);
    problem.reassemble = true;
    problem.writers = GENERATE(0U, 1U);
    problem.tolerance = GENERATE(1e-10, 0.0);
    problem.max_iterations = 3;
    CHECK(mentions(report_of([&] { by_patched(problem); }), "Setup is repeated") ==
          (problem.writers != 0));
}

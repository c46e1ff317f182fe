// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include <HYPRE_parallel_for.h>
#include <HYPRE_switches.h>

TEST_CASE("random problems give stock's answers on processes", "[seeds][slow]") {
    for (unsigned seed = 0; seed < sample(300); ++seed) {
        const Problem problem = random_problem(seed);
        INFO(problem.describe());
        HYPRE_SetMergeBoxes(seed % 4 == 0 ? 0 : 1);
        HYPRE_SetFused(seed % 3 == 0 ? 1 : 0);
        check_same_answer(by_stock(problem), by_patched(problem));
    }
}

TEST_CASE("random problems give stock's answers on endpoints", "[seeds]") {
    for (unsigned seed = 1000; seed < 1000 + sample(160); ++seed) {
        const Problem problem = random_problem(seed);
        const Layout &layout = endpoint_layouts()[seed % endpoint_layouts().size()];
        INFO(problem.describe());
        check_same_answer(by_stock(problem), by_patched(problem, layout));
    }
}

TEST_CASE("a large problem gives stock's answer with teams inside endpoints", "[slow]") {
    for (const int relax_type : {1, 2}) {
        Problem problem = cube_problem(48);
        problem.relax_type = relax_type;
        problem.period = {48, 0, 48};
        problem.max_iterations = 50;
        const Outcome expected = by_stock(problem);
        REQUIRE(expected.residual < problem.tolerance);
        check_same_answer(expected, on_endpoints({2, 2}, [&](MPI_Comm comm) {
                              HYPRE_SetTeamSize(2);
                              return patched::solve(problem, comm);
                          }));
    }
}

TEST_CASE("ranks that disagree on merging still give stock's answer") {
    const Problem problem = cube_problem(16);
    HYPRE_SetMergeBoxes(world_rank() % 2);
    check_same_answer(by_stock(problem), by_patched(problem));
}

// Stock's SparseMSG crashes on all but one box, so that is the reference. It also needs a weight.
TEST_CASE("SparseMSG on any boxes gives stock's answer on one", "[seeds]") {
    for (unsigned seed = 0; seed < sample(120); ++seed) {
        Problem problem = random_grid(seed, 2 + static_cast<int>(seed % 2), 14);
        long long cells = 0;
        for (const Box &box : problem.boxes) {
            cells += box.cells();
        }
        if (cells < problem.bounds.cells()) {
            continue;
        }
        problem.period = {};
        problem.solver = Method::sparse_msg;
        problem.preconditioner = Method::none;
        Problem whole = problem;
        whole.boxes = {problem.bounds};
        whole.jacobi_weight = 2.0 / 3.0;
        INFO(problem.describe());
        HYPRE_SetMergeBoxes(seed % 3 == 0 ? 0 : 1);
        const Outcome expected = stock::solve(whole, MPI_COMM_SELF);
        check_same_answer(expected, by_patched(problem));
    }
}

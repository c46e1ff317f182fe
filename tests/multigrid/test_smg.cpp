// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include "ep/runtime/counters.hpp"

#include <HYPRE_parallel_for.h>

namespace {

// Cut along the axes from `first_cut` on, so that lines or planes may stay whole.
Problem smg_problem(unsigned seed, int first_cut) {
    Random random(~seed);
    const int ndim = random.pick({2, 3, 3});
    Problem problem = random_grid(seed, ndim, ndim == 2 ? 70 : 22);
    if (problem.period[0] == 0) {
        problem.bounds.upper[0] += 12; // short lines are not fused
    }
    problem.boxes = {problem.bounds};
    for (int axis = 0; axis < ndim; ++axis) {
        const int period = problem.period[axis];
        problem.period[axis] = (period & (period - 1)) == 0 ? period : 0;
        for (size_t box = problem.boxes.size(); axis >= first_cut && box-- > 0;) {
            if (Box high = problem.boxes[box]; high.size(axis) > 1) {
                high.lower[axis] = random.between(high.lower[axis] + 1, high.upper[axis]);
                problem.boxes[box].upper[axis] = high.lower[axis] - 1;
                problem.boxes.push_back(high);
            }
        }
    }
    problem.owners.resize(problem.boxes.size());
    for (int &owner : problem.owners) {
        owner = random.between(0, test_ranks - 1);
    }
    problem.mark_cells();
    problem.reach = random.one_in(3) ? ndim : 1;
    problem.solver = random.pick({Method::smg, Method::pcg, Method::gmres});
    problem.preconditioner = problem.solver == Method::smg ? Method::none : Method::smg;
    problem.zero_guess = random.one_in(2);
    problem.npre = random.between(problem.solver == Method::pcg ? 1 : 0, 2);
    problem.npost = problem.solver == Method::pcg ? problem.npre : random.between(1, 2);
    problem.memory_use = random.one_in(8) ? 1 : 0;
    problem.outward = random.one_in(8) ? 1 : 0;
    problem.max_iterations = 2;
    return problem;
}

long long loops_of(const Problem &problem) {
    const long long before = hypre_ep::counters.loops;
    by_patched(problem);
    return hypre_ep::counters.loops - before;
}

} // namespace

TEST_CASE("SMG has stock's iterates on whole planes, whole lines and cut lines", "[seeds][slow]") {
    HYPRE_SetMergeBoxes(0);
    for (unsigned seed = 0; seed < sample(90); ++seed) {
        const Problem problem = smg_problem(seed, static_cast<int>(seed % 3));
        INFO(problem.describe());
        check_same_answer(by_stock(problem), by_patched(problem));
    }
}

TEST_CASE("SMG has stock's iterates where a period across the lines is no power of two") {
    Problem problem;
    const int side = GENERATE(3, 6, 12, 13);
    problem.bounds = {{0, 0, 0}, {19, side - 1, side - 1}};
    problem.boxes = {problem.bounds};
    problem.owners = {0};
    problem.period = {0, world_rank() % 2 * side, world_rank() / 2 * side};
    problem.solver = Method::smg;
    problem.preconditioner = Method::none;
    problem.max_iterations = 3;
    problem.mark_cells();
    INFO(problem.describe());
    check_same_answer(stock::solve(problem, MPI_COMM_SELF), patched::solve(problem, MPI_COMM_SELF));
}

TEST_CASE("an SMG preconditioner that lags behind its matrix has stock's iterates",
          "[seeds][slow]") {
    for (unsigned seed = 200; seed < 200 + sample(30); ++seed) {
        Problem problem = smg_problem(seed, 1 + static_cast<int>(seed % 2));
        problem.solver = Method::gmres;
        problem.preconditioner = Method::smg;
        problem.outward = 0;
        problem.rewrite = Rewrite::between_solves;
        problem.reassemble = true;
        INFO(problem.describe());
        check_same_answer(by_stock(problem), by_patched(problem));
    }
}

TEST_CASE("SMG meets its tolerance in far fewer loops, with the same bits for any team", "[slow]") {
    Problem problem = cube_problem(36);
    problem.solver = Method::smg;
    problem.preconditioner = Method::none;
    problem.max_iterations = 20;
    Outcome alone;
    CHECK(mentions(report_of([&] { alone = by_patched(problem); }), "SMG: fused line solves"));
    CHECK(problem.true_residual(alone.values) < problem.tolerance);
    HYPRE_SetTeamSize(3);
    CHECK((by_patched(problem).values == alone.values));

    HYPRE_SetTeamSize(1);
    const long long fused = loops_of(problem);
    HYPRE_SetFused(0);
    CHECK(5 * fused < loops_of(problem));
}

TEST_CASE("ranks that disagree on fusing SMG still give stock's answer", "[slow]") {
    Problem problem = smg_problem(1, 1);
    problem.period = {};
    HYPRE_SetFused(world_rank() % 2);
    check_same_answer(by_stock(problem), by_patched(problem));
}

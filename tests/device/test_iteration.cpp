// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG on one emulated device, where an iteration runs whole as a graph, against the host's.
#include "tests/support/comparison.hpp"
#include "tests/support/trial.hpp"

#include "ep/runtime/counters.hpp"

namespace {

struct Counted : Outcome {
    hypre_ep::Counters counters{};
};

// On a new thread, whose counters start from zero.
Counted on_one_rank(const Problem &problem, Switches switches, const char *emulation) {
    Counted result;
    switches.emulation = emulation;
    static_cast<Outcome &>(result) = on_endpoints({1}, [&](MPI_Comm comm) {
        switches.apply();
        Outcome outcome = patched::solve(problem, comm);
        result.counters = hypre_ep::counters;
        return outcome;
    });
    MPI_Bcast(&result.counters, sizeof result.counters, MPI_BYTE, 0, MPI_COMM_WORLD);
    return result;
}

} // namespace

TEST_CASE("whole iterations on one device have the iterates of stock's loops", "[seeds]") {
    unsigned with_graphs = 0;
    for (unsigned seed = 0; seed < sample(80); ++seed) {
        Random random(~seed);
        Problem problem = random_pfmg_problem(seed);
        problem.solver = Method::pcg;
        problem.preconditioner = Method::pfmg;
        problem.max_iterations = random.pick({1, 3, 12, 12});
        // An indefinite matrix breaks the loop down, after the device has gone on.
        problem.matrix_scale = random.one_in(8) ? -1 : 1;
        problem.shift = random.one_in(8) ? -0.05 : problem.shift;
        if (problem.matrix_scale < 0 || problem.shift < 0) {
            problem.two_norm = true; // or it would not begin
            problem.zero_guess = false;
        }
        INFO(problem.describe());
        Switches switches;
        switches.merge_boxes = static_cast<int>(seed % 2);
        const Counted actual = on_one_rank(problem, switches, "staged");
        switches.fused = 0;
        const Counted expected = on_one_rank(problem, switches, "off");
        check_same_answer(expected, actual);
        with_graphs += actual.counters.graphs > 0 ? 1 : 0;
    }
    CHECK(with_graphs >= sample(15));
}

TEST_CASE("the compact cycle on one device has the host's iterates", "[slow]") {
    Problem problem = cube_problem(28);
    problem.period = GENERATE(Index{}, Index{28, 0, 28});
    problem.solid_one_in = GENERATE(0, 100);
    problem.max_iterations = 30;
    Switches switches;
    switches.cycle = "compact";
    const Counted expected = on_one_rank(problem, switches, "off");
    const Counted actual = on_one_rank(problem, switches, "staged");
    CHECK(actual.error == 0);
    CHECK(actual.iterations == expected.iterations);
    CHECK(actual.residual == Approx(expected.residual).epsilon(0.01));
    CHECK(problem.true_residual(actual.values) < 1.01 * problem.tolerance);
    CHECK(actual.counters.graphs >= actual.iterations - 3);
}

TEST_CASE("PFMG and block ILU wait for the device before they return") {
    Problem problem = cube_problem(12);
    problem.solver = GENERATE(Method::pfmg, Method::ilu);
    problem.preconditioner = Method::none;
    problem.max_iterations = 1;
    problem.tolerance = 0;
    CHECK(holds_on_endpoints({1}, [&](MPI_Comm comm, int /*rank*/, int /*size*/) {
        HYPRE_SetEmulateDevice("staged");
        HYPRE_SetMergeBoxes(0); // the copies to merged boxes wait too
        const patched::System system(problem, comm);
        const patched::Solvers solvers(problem, comm);
        solvers.set_up(system);
        const long long before = hypre_ep::counters.waits;
        solvers.outer.solve(solvers.outer.handle, system.a, system.b, system.x);
        return hypre_ep::counters.waits == before + 1;
    }));
}

TEST_CASE("an iteration on one device is one graph and one wait, however many boxes there are",
          "[slow]") {
    Problem problem = cube_problem(24);
    problem.tolerance = 0;
    Switches switches;
    switches.cycle = GENERATE("stock", "compact");
    const auto one_more = [&](int merge_boxes) {
        switches.merge_boxes = merge_boxes;
        problem.max_iterations = 2;
        const hypre_ep::Counters two = on_one_rank(problem, switches, "staged").counters;
        problem.max_iterations = 3;
        const hypre_ep::Counters three = on_one_rank(problem, switches, "staged").counters;
        CHECK(three.graphs - two.graphs == 1);
        CHECK(three.waits - two.waits == 1);
        return three.loops - two.loops - (three.halo_loops - two.halo_loops);
    };
    const long long merged = one_more(1);
    CHECK(merged < 25);
    // Copies between small boxes may be too long for one block, and so part its kernel.
    CHECK(one_more(0) <= merged + 8);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The device's cycle and PCG, with their threads run on the host in shuffled order, against
// stock's.
#include "tests/support/comparison.hpp"

#include "ep/runtime/counters.hpp"

namespace {

// Stock's loops in the patched library, since the sanitizers' build has no other. It leaves the
// device on.
Outcome on_stock_path(const std::function<Outcome(MPI_Comm)> &program) {
    HYPRE_SetFused(0);
    HYPRE_SetMergeCopies(0);
    HYPRE_SetEmulateDevice("off");
    Outcome outcome = on_processes(program);
    HYPRE_SetFused(1);
    HYPRE_SetMergeCopies(1);
    HYPRE_SetEmulateDevice("staged");
    return outcome;
}

Outcome on_stock_path(const Problem &problem) {
    return on_stock_path([&](MPI_Comm comm) { return patched::solve(problem, comm); });
}

} // namespace

TEST_CASE("the device's cycle has stock's residual after each iteration",
          "[many-rounds][seeds][slow]") {
    const unsigned problems = sample(150);
    unsigned fused = 0;
    for (unsigned seed = 0; seed < problems; ++seed) {
        Problem problem = random_pfmg_problem(seed);
        INFO(problem.describe());
        HYPRE_SetMergeBoxes(seed % 3 == 0 ? 0 : 1);
        HYPRE_SetGatherCells(Random(seed).pick({0, 1, 128}));
        HYPRE_SetGatherRanks(Random(~seed).pick({2, 64}));
        HYPRE_SetOverlap(seed % 4 == 0 ? "always" : "auto");
        const std::string report = report_of([&] {
            for (const int iterations : {1, 2, 3, 12}) {
                problem.max_iterations = iterations;
                CAPTURE(iterations);
                const Outcome expected = on_stock_path(problem);
                check_same_answer(expected, by_patched(problem));
            }
        });
        fused += mentions(report, ", on the device") ? 1 : 0;
    }
    CHECK(fused > problems * 5 / 6);
}

TEST_CASE("any solver gives stock's answer with the device's exchanges", "[many-rounds][seeds]") {
    for (unsigned seed = 0; seed < sample(100); ++seed) {
        const Problem problem = random_problem(seed);
        INFO(problem.describe());
        const Outcome expected = on_stock_path(problem);
        check_same_answer(expected, by_patched(problem));
    }
}

TEST_CASE("the device's kernels solve on endpoints", "[many-messages][seeds]") {
    for (unsigned seed = 500; seed < 500 + sample(40); ++seed) {
        const Problem problem = random_pfmg_problem(seed);
        INFO(problem.describe());
        const auto on = [&](const char *emulation, int fast) {
            const Layout &layout = endpoint_layouts()[seed % endpoint_layouts().size()];
            return on_endpoints(layout, [&](MPI_Comm comm) {
                HYPRE_SetMergeBoxes(static_cast<int>(seed % 2));
                HYPRE_SetEmulateDevice(emulation);
                HYPRE_SetFused(fast);
                HYPRE_SetMergeCopies(fast);
                return patched::solve(problem, comm);
            });
        };
        const Outcome expected = on("off", 0);
        check_same_answer(expected, on(seed % 3 == 0 ? "direct" : "staged", 1));
    }
}

TEST_CASE("the device's cycle knows when coefficients point out of the grid",
          "[many-rounds][seeds]") {
    HYPRE_SetMergeBoxes(0);
    for (unsigned seed = 700; seed < 700 + sample(60); ++seed) {
        Problem problem = random_pfmg_problem(seed);
        problem.outward = 1;
        INFO(problem.describe());
        const Outcome expected = on_stock_path(problem);
        const std::string on_device =
            report_of([&] { check_same_answer(expected, by_patched(problem)); });
        HYPRE_SetEmulateDevice("off");
        CHECK(mentions(report_of([&] { by_patched(problem); }), "PFMG: fused cycle") ==
              mentions(on_device, "PFMG: fused cycle"));
    }
}

TEST_CASE("the device's cycle serves other applications' habits", "[many-rounds]") {
    const Habit habit = GENERATE(Habit::amrex, Habit::ibamr, Habit::parflow, Habit::snac);
    CAPTURE(habit);
    Problem problem = cube_problem(18);
    problem.symmetric = habit == Habit::parflow;
    problem.reach = habit == Habit::ibamr ? 2 : 1;
    const auto solve = [&](MPI_Comm comm) { return patched::solve_like(habit, problem, comm); };
    const Outcome expected = on_stock_path(solve);
    CHECK(mentions(report_of([&] { check_same_answer(expected, on_processes(solve)); }),
                   ", on the device"));
}

TEST_CASE("the device solves a rewritten matrix as written", "[many-rounds]") {
    Problem problem = cube_problem(12);
    problem.rewrite = Rewrite::between_solves;
    problem.writers = 0b0110;
    problem.reassemble = true;
    const Outcome expected = on_stock_path(problem);
    problem.reassemble = false;
    check_same_answer(expected, by_patched(problem));
}

TEST_CASE("a solve on the device repeats bit for bit in any order of threads", "[many-rounds]") {
    HYPRE_SetEmulateDevice("direct");
    const Problem problem = cube_problem(20);
    CHECK((by_patched(problem).values == by_patched(problem).values));
}

TEST_CASE("the report says what a device cannot do", "[many-rounds]") {
    const Problem problem = cube_problem(12);
    const Outcome expected = on_stock_path(problem);
    const auto report = [&] {
        return report_of([&] { check_same_answer(expected, by_patched(problem)); });
    };
    HYPRE_SetEmulateDevice(world_rank() == 1 ? "off" : "staged");
    CHECK(mentions(report(), "PFMG: stock cycle: only some ranks use a device"));
}

TEST_CASE("on the device a large level takes five launches, and the small ones share one",
          "[many-rounds]") {
    HYPRE_SetMergeBoxes(0);
    HYPRE_SetEmulateDevice("staged");
    Problem problem = cube_problem(16);
    problem.tolerance = 1e-30;
    const auto launches_for = [&](int iterations) {
        problem.max_iterations = iterations;
        const hypre_ep::Counters before = hypre_ep::counters;
        patched::solve(problem, MPI_COMM_WORLD);
        return hypre_ep::counters.loops - before.loops -
               (hypre_ep::counters.halo_loops - before.halo_loops);
    };
    // The first rank gathers the second level, which one block can take.
    // The product, both updates with the norm, and the new direction.
    constexpr int for_pcg = 3;
    const long long two = launches_for(2);
    CHECK(launches_for(3) - two == 5 + (world_rank() == 0 ? 1 : 0) + for_pcg);
}

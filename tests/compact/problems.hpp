// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "tests/support/comparison.hpp"
#include "tests/support/trial.hpp"

// Each test runs on the host, and again on the emulated device.
struct Compact {
    Compact() {
        HYPRE_SetCycle("compact");
        HYPRE_SetEmulateDevice(emulation);
        // A device would otherwise gather these small grids whole.
        HYPRE_SetGatherCells(is_on_host() ? 128 : 4);
    }
    Compact(const Compact &) = delete;
    ~Compact() { Switches().apply(); }

    bool is_on_host() const { return emulation == std::string("off"); }

    const char *emulation = GENERATE("off", "staged");
};

inline Problem pressure_problem(const Index &cells) {
    Problem problem = cube_problem(16);
    problem.bounds = {{-3, 1, 0}, {cells[0] - 4, cells[1], cells[2] - 1}};
    problem.boxes = {problem.bounds};
    problem.owners = {1};
    problem.mark_cells();
    problem.shift = 0;
    problem.rhs_in_range = true;
    problem.max_iterations = 40;
    problem.tolerance = 1e-9;
    return problem;
}

inline void deal_out(Problem &problem, unsigned seed) {
    Random random(seed);
    problem.boxes.clear();
    problem.owners.clear();
    cut(random, problem.bounds, random.between(1, 4), problem.ndim, problem.boxes);
    for (size_t box = 0; box < problem.boxes.size(); ++box) {
        problem.owners.push_back(random.between(0, test_ranks - 1));
    }
}

struct Reported : Outcome {
    std::string report;
};

inline Reported solve(const Problem &problem) {
    Reported result;
    result.report = report_of([&] { static_cast<Outcome &>(result) = by_patched(problem); });
    return result;
}

inline void check_solved(const Problem &problem, const Outcome &outcome) {
    CHECK(outcome.error == 0);
    CHECK(outcome.residual < problem.tolerance);
    CHECK(problem.true_residual(outcome.values) < 1.1 * problem.tolerance);
}

// Returns the report.
inline std::string check_solved_by_compact(const Problem &problem, int most_iterations) {
    INFO(problem.describe());
    const Reported result = solve(problem);
    INFO(result.report);
    CHECK(mentions(result.report, ": compact cycle on"));
    CHECK(!mentions(result.report, "not the compact cycle"));
    CHECK(result.iterations <= most_iterations);
    check_solved(problem, result);
    return result.report;
}

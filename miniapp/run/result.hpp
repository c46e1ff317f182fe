// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "miniapp/problem/verify.hpp"

namespace miniapp {

// Times are those of the slowest process.
struct Step {
    int number = 0;
    bool rebuilt = false;
    bool matrix_written = false;
    int iterations = 0;
    double reported_residual = 0;
    double setup_seconds = 0;
    double solve_seconds = 0;
    double waiting_seconds = 0; // in the solve, for messages and reductions; the ranks' mean
    Verification verification;
};

// The first rank's, over all solves.
struct Timing {
    int level; // -1 outside the multigrid cycle
    std::string operation;
    double seconds;
};

struct Result {
    std::vector<Step> steps; // those that solved; a wrong answer is the last
    std::vector<Timing> timings;
    bool reassembled = false;
    double peak_megabytes = 0;    // summed over the processes
    std::vector<int> thread_cpus; // where process 0 pinned its threads; empty if it did not

    bool correct() const { return steps.empty() || steps.back().verification.correct(); }

    // The worst of the steps' iterations and residuals, and the sums of their times.
    Step overall() const {
        Step all;
        for (const Step &step : steps) {
            all.iterations = std::max(all.iterations, step.iterations);
            all.setup_seconds += step.setup_seconds;
            all.solve_seconds += step.solve_seconds;
            all.waiting_seconds += step.waiting_seconds;
            if (!(step.verification.true_residual <= all.verification.true_residual)) {
                all.verification = step.verification;
                all.reported_residual = step.reported_residual;
            }
        }
        return all;
    }

    // Cells solved for, for each second of set-up and solve.
    double figure_of_merit(long long cells) const {
        const Step all = overall();
        return steps.empty() ? 0
                             : static_cast<double>(cells) * static_cast<double>(steps.size()) /
                                   (all.setup_seconds + all.solve_seconds);
    }
};

} // namespace miniapp

// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "miniapp/layout/world.hpp"
#include "miniapp/problem/verify.hpp"

#include <numeric>

namespace miniapp {

// Times are those of the slowest process.
struct Step {
    int number = 0;
    bool rebuilt = false;
    bool matrix_written = false;
    int iterations = 0;
    double reported_residual = 0;
    double setup_seconds = 0;
    double write_seconds = 0; // the matrix and the vectors, into hypre
    double solve_seconds = 0;
    double cycle_seconds = 0; // of those, with --converge-to
    double read_seconds = 0;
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
    long long solid_cells = 0;
    size_t singular_parts = 0;
    double peak_megabytes = 0;    // summed over the processes
    std::vector<int> thread_cpus; // where process 0 pinned its threads; empty if it did not
    std::vector<Host> hosts;

    bool correct() const { return steps.empty() || steps.back().verification.correct(); }

    // The worst of the steps' iterations and residuals, and the sums of their times.
    Step overall() const {
        Step all;
        for (const Step &step : steps) {
            all.iterations = std::max(all.iterations, step.iterations);
            all.setup_seconds += step.setup_seconds;
            all.write_seconds += step.write_seconds;
            all.solve_seconds += step.solve_seconds;
            all.cycle_seconds += step.cycle_seconds;
            all.read_seconds += step.read_seconds;
            all.waiting_seconds += step.waiting_seconds;
            if (!(step.verification.true_residual <= all.verification.true_residual)) {
                all.verification = step.verification;
                all.reported_residual = step.reported_residual;
            }
        }
        return all;
    }

    // The mean time of a step that solves, in a run so long that the first set-up does not count.
    double step_seconds(const Parameters &parameters) const {
        if (steps.empty()) {
            return 0;
        }
        // Until a step has kept its set-up, the first one's writing stands in for that.
        const double keeping = mean_preparation(false).value_or(steps.front().write_seconds);
        const double rebuilding = mean_preparation(true).value_or(0);
        const int period = parameters.setup_frequency;
        const double share =
            period == 0
                ? 0
                : static_cast<double>(std::gcd(period, parameters.solve_frequency)) / period;
        const Step all = overall();
        return share * rebuilding + (1 - share) * keeping +
               (all.solve_seconds + all.read_seconds) / static_cast<double>(steps.size());
    }

    // The seconds before the solve, in the steps that were rebuilt or in the others.
    std::optional<double> mean_preparation(bool rebuilt) const {
        double seconds = 0;
        int count = 0;
        for (const Step &step : steps) {
            if (step.rebuilt == rebuilt) {
                seconds += step.setup_seconds + step.write_seconds;
                ++count;
            }
        }
        return count == 0 ? std::nullopt : std::optional(seconds / count);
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

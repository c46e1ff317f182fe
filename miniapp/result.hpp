// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "miniapp/verify.hpp"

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
    Verdict verdict;
};

struct Result {
    std::vector<Step> steps; // those that solved; a wrong answer is the last
    bool reassembled = false;
    double peak_megabytes = 0;    // summed over the processes
    std::vector<int> thread_cpus; // where process 0 pinned its threads; empty if it did not

    bool correct() const { return steps.empty() || steps.back().verdict.correct(); }
};

} // namespace miniapp

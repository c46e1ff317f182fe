// SPDX-License-Identifier: Apache-2.0 OR MIT
// The table that HYPRE_EP_REPORT=summary prints at exit. Any thread may add to it.
#pragma once

#include "ep/runtime/platform.hpp"

namespace hypre_ep::summary {

struct Totals {
    const char *solver = nullptr; // both are literals
    const char *preconditioner = nullptr;
    long long solves = 0;
    long long iterations = 0;
    double setup_seconds = 0;
    double solve_seconds = 0;
};

// One rank speaks for the job.
bool is_kept_here(Comm comm);

void add_call(const Totals &call);
void add_write(double seconds);
void add_path(const char *line);

} // namespace hypre_ep::summary

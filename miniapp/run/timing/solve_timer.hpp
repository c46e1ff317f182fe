// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where a rank's time in hypre goes. A process's waits are seen through MPI's profiling interface,
// so any hypre has them; an endpoint's, and the operations, come from the patched library.
#pragma once

#include "miniapp/run/result.hpp"

namespace miniapp {

// Times the calling rank for as long as it lives.
class SolveTimer {
public:
    explicit SolveTimer(bool operations);
    SolveTimer(const SolveTimer &) = delete;
    SolveTimer &operator=(const SolveTimer &) = delete;
    ~SolveTimer();

    double waiting_seconds() const;

private:
    double waiting_before_;
};

std::vector<Timing> timings_so_far();

} // namespace miniapp

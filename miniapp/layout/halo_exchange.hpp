// SPDX-License-Identifier: Apache-2.0 OR MIT
// The mini-app's own halo exchange, so that its check owes nothing to hypre's.
#pragma once

#include "miniapp/layout/assignment.hpp"

namespace miniapp {

// Both calls are collective over MPI_COMM_WORLD.
class HaloExchange {
public:
    HaloExchange(const Grid &grid, const std::vector<PatchSet> &process_shares,
                 const std::vector<Patch> &patches);

    // `values_of(a patch's index)` lie on the patch with its ghosts, which this fills.
    void fill(const std::function<double *(size_t)> &values_of) const;

    // Cells of one patch, or around it.
    struct Part {
        size_t patch;
        Box cells;
    };

private:
    const std::vector<Patch> &patches_;
    std::vector<std::vector<Part>> wanted_; // for each process
    std::vector<std::vector<Part>> offered_;
};

} // namespace miniapp

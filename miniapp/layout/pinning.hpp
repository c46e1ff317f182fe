// SPDX-License-Identifier: Apache-2.0 OR MIT
// Gives each thread a core of its own, inside those that the launcher gave the process.
#pragma once

#include <memory>
#include <string>
#include <vector>

struct hwloc_topology;

namespace miniapp {

class Pinning {
public:
    // Collective over MPI_COMM_WORLD. Processes that were given the same cores share them out.
    Pinning(int threads, bool wanted);

    // Moves the calling thread to the place of thread `thread`, if threads are pinned.
    void move_to(int thread) const;

    const std::vector<int> &cpus() const { return cpus_; }
    const std::string &warning() const { return warning_; }

private:
    std::unique_ptr<hwloc_topology, void (*)(hwloc_topology *)> topology_;
    std::vector<int> cpus_;
    std::string warning_;
};

} // namespace miniapp

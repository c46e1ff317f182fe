// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/layout/pinning.hpp"

#include "miniapp/layout/communicator.hpp"

#include <algorithm>
#include <hwloc.h>

namespace miniapp {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)>;

Bitmap new_bitmap() {
    return {hwloc_bitmap_alloc(), hwloc_bitmap_free};
}

hwloc_topology_t new_topology() {
    hwloc_topology_t topology = nullptr;
    return hwloc_topology_init(&topology) == 0 ? topology : nullptr;
}

// One CPU of each core that the process may use.
std::vector<int> allowed_cores(hwloc_topology_t topology) {
    const Bitmap allowed = new_bitmap();
    if (hwloc_get_cpubind(topology, allowed.get(), HWLOC_CPUBIND_THREAD) != 0) {
        hwloc_bitmap_copy(allowed.get(), hwloc_topology_get_allowed_cpuset(topology));
    }
    const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    const Bitmap common = new_bitmap();
    std::vector<int> cpus;
    for (hwloc_obj_t core = hwloc_get_obj_by_depth(topology, depth, 0); core != nullptr;
         core = core->next_cousin) {
        hwloc_bitmap_and(common.get(), core->cpuset, allowed.get());
        if (hwloc_bitmap_iszero(common.get()) == 0) {
            cpus.push_back(hwloc_bitmap_first(common.get()));
        }
    }
    return cpus;
}

struct CoreSharing {
    int processes = 1;
    int place = 0;
};

// Among the processes of this node whose cores start at the same one.
CoreSharing sharing_of(const std::vector<int> &cores) {
    const Communicator node = Communicator::of_node();
    const Communicator alike = node.split(cores.empty() ? 0 : cores.front());
    return {alike.size(), alike.rank()};
}

} // namespace

Pinning::Pinning(int threads, bool wanted) : topology_(new_topology(), hwloc_topology_destroy) {
    const bool known = topology_ && hwloc_topology_load(topology_.get()) == 0;
    const std::vector<int> cores = known ? allowed_cores(topology_.get()) : std::vector<int>();
    const CoreSharing sharing = sharing_of(cores);
    const int share = static_cast<int>(cores.size()) / sharing.processes;
    if (!known) {
        warning_ = "hwloc cannot read this machine's cores, so threads are not pinned";
    } else if (share < threads) {
        warning_ = "too few cores: " + std::to_string(sharing.processes * threads) +
                   " threads share " + std::to_string(cores.size()) +
                   ", so they are not pinned and the times mean little. " + "Give each process " +
                   std::to_string(threads) +
                   " (mpirun --map-by slot:PE=" + std::to_string(threads) + ", srun -c " +
                   std::to_string(threads) + ")";
    } else if (wanted) {
        const auto first = cores.begin() + static_cast<ptrdiff_t>(sharing.place) * share;
        cpus_.assign(first, first + threads);
        if (hwloc_topology_get_support(topology_.get())->cpubind->set_thisthread_cpubind == 0) {
            cpus_.clear();
            warning_ = "this system cannot pin threads";
        }
    }
}

void Pinning::move_to(int thread) const {
    if (!cpus_.empty()) {
        const Bitmap cpu = new_bitmap();
        hwloc_bitmap_only(cpu.get(), cpus_[thread]);
        hwloc_set_cpubind(topology_.get(), cpu.get(), HWLOC_CPUBIND_THREAD);
    }
}

} // namespace miniapp

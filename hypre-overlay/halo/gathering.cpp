// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/gathering.hpp"

#include "ep/runtime/context.hpp"

namespace hypre_ep {

namespace {

// As few stages as `most` ranks to a group allows, all alike. A power of two suits most layouts.
long long fan_in_for(long long ranks, long long most) {
    const auto stages_with = [=](long long fan_in) {
        int stages = 0;
        for (long long reached = 1; reached < ranks; reached *= fan_in) {
            ++stages;
        }
        return stages;
    };
    long long fan_in = 2;
    while (fan_in < most && stages_with(fan_in) > stages_with(most)) {
        fan_in *= 2;
    }
    return std::min(fan_in, most);
}

} // namespace

int cells_to_gather() {
    // A device computes this many times the host's cells while a message travels. The limit keeps a
    // gathered level's values within a message's 32-bit length.
    constexpr int device_factor = 32;
    const int cells = settings().gather_cells;
    return device::in_use() ? std::min(device_factor * cells, max_gather_cells) : cells;
}

void plan_gathering(const Array<double> &cells, Comm comm, Array<GatheringStage> &stages) {
    const Int ranks = mpi::size(comm);
    if (ranks == 1) {
        return;
    }
    const size_t count = cells.size();
    Array<double> here;
    here.append(cells.data(), count);
    here.push_back(-static_cast<double>(cells_to_gather()));
    here.push_back(-static_cast<double>(settings().gather_ranks));
    Array<double> most(here.size());
    Array<double> total(here.size());
    mpi::max(here.data(), most.data(), static_cast<Int>(here.size()), comm);
    mpi::sum(here.data(), total.data(), static_cast<Int>(here.size()), comm);

    const long long fan_in = fan_in_for(ranks, static_cast<long long>(-most[count + 1]));
    long long group = 1;
    for (size_t level = 1; level < count && group < ranks; ++level) {
        const long long members = std::min(fan_in, (ranks + group - 1) / group);
        const double held =
            std::min(total[level], most[level] * static_cast<double>(group * members));
        if (held <= -most[count] * static_cast<double>(members)) {
            stages.push_back({level, group *= fan_in});
        }
    }
}

// A member does not know its leader's boxes, so between ranks the cells alone order the pieces.
void find_gathering_patterns(const Array<RankBox> &boxes, const Array<Region> &merged, Int self,
                             Int leader, HaloPattern &down, HaloPattern &up) {
    for (const auto &[member, box, cells] : boxes) {
        const auto holds = [&, cells = cells](const Region &large) {
            return !large.intersection(cells).empty();
        };
        const auto target =
            static_cast<Int>(std::find_if(merged.begin(), merged.end(), holds) - merged.begin());
        if (self != leader) {
            down.sends.push_back({leader, 0, cells, box, cells});
            up.receives.push_back(down.sends.back());
        } else if (member != self) {
            up.sends.push_back({member, 0, cells, target, cells});
            down.receives.push_back(up.sends.back());
        } else {
            down.sends.push_back({self, target, cells, box, cells});
            up.sends.push_back({self, box, cells, target, cells});
        }
    }
    down.sort();
    up.sort();
}

} // namespace hypre_ep

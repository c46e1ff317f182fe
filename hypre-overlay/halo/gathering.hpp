// SPDX-License-Identifier: Apache-2.0 OR MIT
// Gathers the small levels of a hierarchy onto fewer ranks, in stages. At each stage the first of
// every few consecutive ranks, their leader, takes over their cells. Neither those few nor the
// cells grow with the job, and the stages grow with its logarithm.
#pragma once

#include "ep/halo/piece_plan.hpp"

namespace hypre_ep {

// From `level` down, each run of `group` ranks is served by its first.
struct GatheringStage {
    size_t level;
    long long group;

    Int leader_of(Int rank) const { return static_cast<Int>(rank - rank % group); }
};

// The most cells that a rank gives up.
int cells_to_gather();

// Collective. `cells` has this rank's count for each level. The finest level is never gathered.
void plan_gathering(const Array<double> &cells, Comm comm, Array<GatheringStage> &stages);

// How the members' `boxes` reach the leader's `merged` ones, and how they return. A member has only
// its own boxes, and none that are merged.
void find_gathering_patterns(const Array<RankBox> &boxes, const Array<Region> &merged, Int self,
                             Int leader, HaloPattern &down, HaloPattern &up);

} // namespace hypre_ep

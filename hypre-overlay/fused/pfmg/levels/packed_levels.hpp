// SPDX-License-Identifier: Apache-2.0 OR MIT
// The coarse levels' operators packed for the ranks that gather them.
#pragma once

#include "ep/fused/pfmg/levels/geometry.hpp"
#include "ep/halo/array_messages.hpp"
#include "ep/halo/gathering.hpp"

namespace hypre_ep {

class PackedLevels {
public:
    // Adds a level's values, and the ranks that own its ghosts.
    void pack(const LevelGeometry &level, size_t number);

    // Gives a level's boxes arrays of their own, and moves its values there.
    void unpack(LevelGeometry &level, size_t number);

    // From now on, only the stage's leaders are neighbours, and only on its levels and below.
    void keep_leaders(const GatheringStage &stage);

    void send(ArrayMessages &messages, Int rank) const;
    void receive(ArrayMessages &messages, Int rank);

    // Calls `visit(rank)` for each owner of a ghost on the level.
    template <class Visit>
    void for_each_neighbour(size_t level, const Visit &visit) const {
        for (const Neighbour &neighbour : neighbours_) {
            if (neighbour.level == level) {
                visit(neighbour.rank);
            }
        }
    }

private:
    struct PackedBox {
        size_t level;
        Region cells;
        size_t values;
    };

    struct Neighbour {
        size_t level;
        Int rank;
    };

    Array<PackedBox> boxes_;
    Array<Real> values_;
    Array<Neighbour> neighbours_;
};

} // namespace hypre_ep

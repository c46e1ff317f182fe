// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/levels/packed_levels.hpp"

namespace hypre_ep {
namespace {

// The weights towards the even cell on `side` that a box's transfers read: those of its own odd
// cells, and of one odd cell beyond it.
Region weights_of(const Region &cells, int axis, int side) {
    return cells.with(axis, coarse_index(cells.lo[axis] - side),
                      coarse_index(cells.hi[axis] - side));
}

// Calls `visit(which operator, entry, how its region follows from a box's)`, in the order of
// packing.
template <class Visit>
void for_each_array(const LevelGeometry &level, const Visit &visit) {
    for (int entry = 0; entry < level.matrix.entries(); ++entry) {
        visit(level.matrix, entry, [](const Region &cells) { return cells; });
    }
    for (int side = 0; level.axis >= 0 && side < 2; ++side) {
        visit(level.interpolation, side,
              [&](const Region &cells) { return weights_of(cells, level.axis, side); });
    }
}

} // namespace

void PackedLevels::pack(const LevelGeometry &level, size_t number) {
    for (size_t box = 0; box < level.boxes.size(); ++box) {
        if (level.boxes[box].empty()) {
            continue;
        }
        const size_t before = values_.size();
        for_each_array(level, [&](const Operator &source, int entry, const auto &region_for) {
            const Region region = region_for(level.boxes[box]);
            values_.resize(values_.size() + region.cells());
            copy(region, source[box].of(entry),
                 packed_view(values_.end() - region.cells(), region));
        });
        boxes_.push_back({number, level.boxes[box], values_.size() - before});
    }
    for (const PiecePlan *plan :
         {&level.for_stencil, &level.for_restriction, &level.for_interpolation}) {
        for (const Array<Message> *messages : {&plan->receives, &plan->sends}) {
            for (const Message &message : *messages) {
                neighbours_.push_back({number, message.rank});
            }
        }
    }
}

void PackedLevels::unpack(LevelGeometry &level, size_t number) {
    level.matrix.allocate(level.boxes, level.stencil.count + 1,
                          [](const Region &cells) { return cells; });
    if (const int axis = level.axis; axis >= 0) {
        level.interpolation.allocate(level.boxes, 2, [=](const Region &cells) {
            return weights_of(cells, axis, 0).hull(weights_of(cells, axis, 1));
        });
    }
    Real *next = values_.data();
    Real *kept_values = next;
    size_t kept = 0;
    for (const PackedBox packed : boxes_) {
        if (packed.level != number) {
            memmove(kept_values, next, packed.values * sizeof(Real));
            kept_values += packed.values;
            next += packed.values;
            boxes_[kept++] = packed;
            continue;
        }
        for_each_array(level, [&](const Operator &target, int entry, const auto &region_for) {
            const Region region = region_for(packed.cells);
            for (size_t box = 0; box < level.boxes.size(); ++box) {
                const Region common = level.boxes[box].intersection(packed.cells);
                if (!common.empty()) {
                    copy(region_for(common), packed_view(next, region), target[box].of(entry));
                }
            }
            next += region.cells();
        });
    }
    boxes_.resize(kept);
    values_.resize(kept_values - values_.data());
}

void PackedLevels::keep_leaders(const GatheringStage &stage) {
    const auto key = [](const Neighbour &one) { return std::pair(one.level, one.rank); };
    for (Neighbour &neighbour : neighbours_) {
        neighbour.rank = stage.leader_of(neighbour.rank);
    }
    Neighbour *end = std::remove_if(neighbours_.begin(), neighbours_.end(),
                                    [&](const Neighbour &one) { return one.level < stage.level; });
    std::sort(neighbours_.begin(), end,
              [&](const Neighbour &a, const Neighbour &b) { return key(a) < key(b); });
    end = std::unique(neighbours_.begin(), end,
                      [&](const Neighbour &a, const Neighbour &b) { return key(a) == key(b); });
    neighbours_.resize(end - neighbours_.begin());
}

void PackedLevels::send(ArrayMessages &messages, Int rank) const {
    messages.send(rank, boxes_);
    messages.send(rank, values_);
    messages.send(rank, neighbours_);
}

void PackedLevels::receive(ArrayMessages &messages, Int rank) {
    messages.receive(rank, boxes_);
    messages.receive(rank, values_);
    messages.receive(rank, neighbours_);
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/device/level.hpp"

namespace hypre_ep {
namespace {

enum Arrays { rhs, solution, spare_solution, array_count };

Boxes view_of(const Array<Region> &regions) {
    return regions.empty() ? Boxes() : Boxes(regions.data(), static_cast<Int>(regions.size()));
}

// With the ghosts that the level's own operators read.
Region with_ghosts(const LevelGeometry &level, Region cells) {
    for (int axis = 0; axis < 3; ++axis) {
        if (axis == level.axis || (level.smooths && level.stencil.reach[axis] > 0)) {
            cells = cells.with(axis, cells.lo[axis] - 1, cells.hi[axis] + 1);
        }
    }
    return cells;
}

// The message that holds a place in the buffer, or null for a piece that stays on this rank.
const Message *message_at(const Array<Message> &messages, ptrdiff_t start) {
    const Message *found =
        std::partition_point(messages.begin(), messages.end(), [=](const Message &message) {
            return message.start + message.values <= start;
        });
    return found != messages.end() && found->start <= start ? found : nullptr;
}

// Pieces that stay on this rank skip the buffer. Along `coarsened`, unless it is negative, the
// vectors have the coarse indices.
void plan_copies(const PiecePlan &pieces, const Vector &from, const Vector &to, int coarsened,
                 DevicePlan &plan) {
    plan.comm = pieces.comm;
    plan.sends.resize(0);
    plan.receives.resize(0);
    plan.buffer_size = 0;
    const auto cells_of = [=](const Piece &piece) {
        return coarsened < 0 ? piece.region : piece.region.coarsened(coarsened);
    };
    for (const Piece &piece : pieces.sent()) {
        Copy copy = copy_of(cells_of(piece), place_in(from, piece.box, cells_of(piece)), {});
        const Message *message = message_at(pieces.sends, piece.start);
        if (message != nullptr) {
            copy.to = packed(plan.add_send(message->rank, copy.cells()), copy.size);
        }
        (message != nullptr ? plan.packing : plan.local).push_back(copy);
    }
    Array<Piece> ghosts;
    ghosts.append(pieces.ghosts().begin(), pieces.ghosts().end() - pieces.ghosts().begin());
    std::sort(ghosts.begin(), ghosts.end(),
              [](const Piece &a, const Piece &b) { return a.start < b.start; });
    Copy *local = plan.local.data();
    for (const Piece &piece : ghosts) {
        Copy copy = copy_of(cells_of(piece), {}, place_in(to, piece.box, cells_of(piece)));
        if (const Message *message = message_at(pieces.receives, piece.start)) {
            copy.from = packed(plan.add_receive(message->rank, copy.cells()), copy.size);
            plan.unpacking.push_back(copy);
        } else {
            local++->to = copy.to;
        }
    }
    plan.upload_in_rounds({}, {});
}

} // namespace

void DeviceLayout::add_box(const Region &cells, const Region &stored) {
    boxes_.push_back(cells);
    stored_.push_back(stored);
    starts_.push_back(static_cast<Int>(std::exchange(size, size + stored.cells())));
}

void DeviceLayout::choose(const DeviceLayout &other, const Array<Int> &boxes) {
    data = other.data;
    size = other.size;
    for (const Int box : boxes) {
        boxes_.push_back(other.boxes_[box]);
        stored_.push_back(other.stored_[box]);
        starts_.push_back(other.starts_[box]);
    }
}

void DeviceLayout::copy(const Vector &like) {
    boxes_.resize(0);
    stored_.resize(0);
    starts_.resize(0);
    size = 0;
    for (Int box = 0; box < like.boxes.size(); ++box) {
        add_box(like.boxes[box], like.stored[box]);
    }
}

bool DeviceLayout::is_like(const Vector &vector) const {
    for (Int box = 0; box < vector.stored.size(); ++box) {
        const Region stored = vector.stored[box];
        if (memcmp(&stored, &stored_[box], sizeof stored) != 0) {
            return false;
        }
    }
    return true;
}

Vector DeviceLayout::operator[](int array) const {
    return {view_of(boxes_), view_of(stored_), size > 0 ? data + array * size : nullptr, size,
            starts_.data()};
}

void DeviceLevel::plan(const DeviceLevel *finer) {
    const PiecePlan &ghosts = geometry->for_stencil;
    plan_copies(ghosts, x, x, -1, for_stencil);
    plan_copies(geometry->for_restriction, x, x, -1, for_restriction);
    plan_copies(geometry->for_interpolation, coarse_x, coarse_x, geometry->axis, for_interpolation);
    if (geometry->is_gathered) {
        plan_copies(geometry->for_gathering, finer->coarse_b, b, -1, for_gathering);
        plan_copies(geometry->for_scattering, x, finer->coarse_x, -1, for_scattering);
    }
    parts.split(x.boxes, [&](Int box, Interior &interior) {
        if (!geometry->smooths) {
            return false;
        }
        for (const Piece &ghost : ghosts.ghosts_of(box)) {
            if (message_at(ghosts.receives, ghost.start) != nullptr) {
                interior.avoid(ghost.region, 1);
            }
        }
        return ghosts.crosses_processes;
    });
}

void DeviceLevels::build(Hierarchy &hierarchy) {
    ptrdiff_t values = 0;
    for (size_t number = 0; number < hierarchy.levels.size(); ++number) {
        DeviceLevel &level = levels_.add();
        LevelGeometry &geometry = *(level.geometry = hierarchy.levels[number]);
        geometry.matrix.view_as(level.matrix.wide);
        geometry.interpolation.view_as(level.interpolation.wide);
        for (const Region &box : geometry.boxes) {
            if (geometry.is_gathered) {
                level.own.add_box(box, with_ghosts(geometry, box));
            }
            if (const int axis = geometry.axis; axis >= 0) {
                const LevelGeometry &next = *hierarchy.levels[number + 1];
                const Region kept = box.coarsened(axis);
                const Region read = kept.with(axis, kept.lo[axis] - 1, kept.hi[axis] + 1);
                level.coarse.add_box(kept,
                                     next.is_gathered ? read : read.hull(with_ghosts(next, kept)));
            }
        }
        values += array_count * (level.own.size + level.coarse.size);
    }

    coarse_values_.assign_zeros(values);
    Real *next = coarse_values_.data();
    for (size_t number = 0; number < levels_.size(); ++number) {
        DeviceLevel &level = *levels_[number];
        for (DeviceLayout *layout : {&level.own, &level.coarse}) {
            layout->data = std::exchange(next, next + array_count * layout->size);
        }
        level.coarse_b = level.coarse[rhs];
        level.coarse_x = level.coarse[solution];
        if (number == 0) {
            continue;
        }
        if (!level.geometry->is_gathered) {
            level.own.choose(levels_[number - 1]->coarse, level.geometry->finer_box);
        }
        level.b = level.own[rhs];
        level.x = level.own[solution];
        level.spare = level.own[spare_solution];
        level.plan(levels_[number - 1]);
    }
}

void DeviceLevels::set_vectors(const Vector &b, const Vector &x) {
    DeviceLevel &finest = *levels_[0];
    finest.b = b;
    finest.x = x;
    if (!std::exchange(finest_is_planned_, true) || !finest.own.is_like(x)) {
        finest.own.copy(x);
        finest_spare_.assign_zeros(finest.own.size);
        finest.own.data = finest_spare_.data();
        finest.spare = finest.own[0];
        finest.plan(nullptr);
    }
}

} // namespace hypre_ep

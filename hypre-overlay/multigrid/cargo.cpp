// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/cargo.hpp"

#include "ep/multigrid/pointwise.hpp"

namespace hypre_ep {
namespace {

// The weights towards the even cell on `side` that a box's transfers read: those of its own odd
// cells, and of one odd cell beyond it.
Region weights_of(const Region &cells, int axis, int side) {
    return cells.with(axis, coarse_index(cells.lo[axis] - side),
                      coarse_index(cells.hi[axis] - side));
}

// Calls `visit(which operator, entry, how its region follows from a box's)`, in a crate's order.
template <class Visit>
void for_each_array(const Geometry &level, const Visit &visit) {
    for (int entry = 0; entry < level.matrix.entries(); ++entry) {
        visit(level.matrix, entry, [](const Region &cells) { return cells; });
    }
    for (int side = 0; level.axis >= 0 && side < 2; ++side) {
        visit(level.interpolation, side,
              [&](const Region &cells) { return weights_of(cells, level.axis, side); });
    }
}

} // namespace

void Cargo::load(const Geometry &level, size_t number) {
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
        crates_.push_back({number, level.boxes[box], values_.size() - before});
    }
    for (const GhostPlan *plan :
         {&level.for_stencil, &level.for_restriction, &level.for_interpolation}) {
        plan->for_each_peer([&](HYPRE_Int rank) { neighbours_.push_back({number, rank}); });
    }
}

void Cargo::unload(Geometry &level, size_t number) {
    level.matrix.allocate(level.boxes, level.shape.count + 1,
                          [](const Region &cells) { return cells; });
    if (const int axis = level.axis; axis >= 0) {
        level.interpolation.allocate(level.boxes, 2, [=](const Region &cells) {
            return weights_of(cells, axis, 0).hull(weights_of(cells, axis, 1));
        });
    }
    Real *next = values_.data();
    Real *kept_values = next;
    size_t kept = 0;
    for (const Crate crate : crates_) {
        if (crate.level != number) {
            memmove(kept_values, next, crate.values * sizeof(Real));
            kept_values += crate.values;
            next += crate.values;
            crates_[kept++] = crate;
            continue;
        }
        for_each_array(level, [&](const Operator &target, int entry, const auto &region_for) {
            const Region region = region_for(crate.cells);
            for (size_t box = 0; box < level.boxes.size(); ++box) {
                const Region common = level.boxes[box].meet(crate.cells);
                if (!common.empty()) {
                    copy(region_for(common), packed_view(next, region), target[box].of(entry));
                }
            }
            next += region.cells();
        });
    }
    crates_.resize(kept);
    values_.resize(kept_values - values_.data());
}

void Cargo::send(Post &post, HYPRE_Int rank) const {
    post.send(rank, crates_);
    post.send(rank, values_);
    post.send(rank, neighbours_);
}

void Cargo::receive(Post &post, HYPRE_Int rank) {
    post.receive(rank, crates_);
    post.receive(rank, values_);
    post.receive(rank, neighbours_);
}

} // namespace hypre_ep

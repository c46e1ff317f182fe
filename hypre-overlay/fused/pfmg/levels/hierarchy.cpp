// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/levels/hierarchy.hpp"

#include "ep/fused/kernels/device/nonzeros.hpp"

namespace hypre_ep {
namespace {

bool is_zero(const LevelGeometry &level, int entry) {
    bool zero = true;
    for (size_t box = 0; box < level.boxes.size(); ++box) {
        for_each_row(
            level.boxes[box],
            [&](Int length, const Real *values) {
                zero = zero &&
                       std::all_of(values, values + length, [](Real value) { return value == 0; });
            },
            level.matrix[box].of(entry));
    }
    return zero;
}

// Keeps the entries for whose number in the list `matters` is true.
template <class Matters>
void keep_entries(Stencil &stencil, const Matters &matters) {
    int kept = 0;
    for (int e = 0; e < stencil.count; ++e) {
        if (matters(e)) {
            std::swap(stencil.offset[kept], stencil.offset[e]);
            stencil.entry[kept++] = stencil.entry[e];
        }
    }
    stencil.count = kept;
}

// hypre stores 19 points below a 7-point level, and four of them are zero throughout. On a device
// they are known by their shape, since each look at the values would cost a wait.
void drop_zero_entries(LevelGeometry &level, const LevelGeometry &finer) {
    keep_entries(level.stencil, [&](int e) {
        const int *step = level.stencil.offset[e];
        return device::in_use() ? !finer.stored_stencil.is_star() ||
                                      step[(finer.axis + 1) % 3] * step[(finer.axis + 2) % 3] == 0
                                : !is_zero(level, level.stencil.entry[e]);
    });
}

// Whether none of this rank's cells has a neighbour along the axis.
bool is_flat(const LevelGeometry &level, int axis) {
    const Span<Piece> ghosts = level.for_stencil.ghosts();
    return level.grid.period[axis] == 0 &&
           std::all_of(level.boxes.begin(), level.boxes.end(),
                       [=](const Region &box) { return box.size(axis) <= 1; }) &&
           std::all_of(ghosts.begin(), ghosts.end(), [&](const Piece &ghost) {
               const Region &box = level.boxes[ghost.box];
               return ghost.region.lo[axis] == box.lo[axis] &&
                      ghost.region.hi[axis] == box.hi[axis];
           });
}

// Lists the weights towards ghosts, and takes off those towards ghosts that some box fills. With
// any other, stock reads its scratch vector, with whatever another level left there. Only its own
// cycle gives those iterates.
void list_outward_weights(const LevelGeometry &level, Array<CountedValues> &counted) {
    const int axis = level.axis;
    for (Int box = 0; box < static_cast<Int>(level.boxes.size()); ++box) {
        for_each_odd_face(level.boxes[box], axis, [&](int side, const Region &beyond, Int at) {
            const auto add = [&](const Region &part, int weight) {
                if (!part.empty()) {
                    counted.push_back(
                        {part.with(axis, at, at), level.interpolation[box].of(side), weight});
                }
            };
            add(beyond, 1);
            for (const Piece &ghost : level.for_interpolation.ghosts_of(box)) {
                add(ghost.region.intersection(beyond), -1);
            }
        });
    }
}

} // namespace

void Hierarchy::drop_flat_axes() {
    for (LevelGeometry *level : levels) {
        Stencil &stencil = level->stencil;
        for (int axis = 0; level->smooths && axis < 3; ++axis) {
            if (is_flat(*level, axis)) {
                keep_entries(stencil, [&](int e) { return stencil.offset[e][axis] == 0; });
                stencil.reach[axis] = 0;
            }
        }
    }
}

const char *Hierarchy::build() {
    if (const char *obstacle = obstacle_in(original)) {
        return obstacle;
    }
    Array<CountedValues> outward_weights;
    for (size_t number = 0; number < original.levels.size(); ++number) {
        const StockLevel &given = original.levels[number];
        LevelGeometry &level = levels.add();
        static_cast<LevelSettings &>(level) = {
            given.matrix.grid, given.matrix.stencil, given.interpolation.stencil,
            given.axis,        given.smooths,        given.weight};
        for (Int box = 0; box < level.grid.boxes.size(); ++box) {
            level.boxes.push_back(level.grid.boxes[box]);
        }
        if (number > 0) {
            original.find_finer_boxes(number, level.finer_box);
        }
        level.stencil = level.stored_stencil;
        level.matrix.view(given.matrix);
        level.interpolation.view(given.interpolation);
        if (number == 1 && level.smooths) {
            drop_zero_entries(level, *levels[0]);
        }
        if (!level.plan_ghosts([&](HaloPattern &pattern, const Stencil &stencil) {
                stock.find_halo(number, stencil, pattern);
            })) {
            return boxes_overlap;
        }
        // With constant coefficients stock clears that vector first.
        if (level.axis >= 0 && !original.levels[0].matrix.is_constant) {
            list_outward_weights(level, outward_weights);
        }
    }
    return count_nonzeros(outward_weights) > 0 ? points_out_of_grid : nullptr;
}

} // namespace hypre_ep

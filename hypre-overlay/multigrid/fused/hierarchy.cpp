// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/fused/hierarchy.hpp"

namespace hypre_ep {
namespace {

bool is_zero(const LevelGeometry &level, int entry) {
    bool zero = true;
    for (size_t box = 0; box < level.boxes.size(); ++box) {
        for_each_row(
            level.boxes[box],
            [&](HYPRE_Int length, const Real *values) {
                zero = zero &&
                       std::all_of(values, values + length, [](Real value) { return value == 0; });
            },
            level.matrix[box].of(entry));
    }
    return zero;
}

// hypre stores 19 points below a 7-point level, and four of them are zero throughout.
void drop_zero_entries(LevelGeometry &level) {
    Stencil &stencil = level.stencil;
    int kept = 0;
    for (int e = 0; e < stencil.count; ++e) {
        if (!is_zero(level, stencil.entry[e])) {
            std::swap(stencil.offset[kept], stencil.offset[e]);
            stencil.entry[kept++] = stencil.entry[e];
        }
    }
    stencil.count = kept;
}

ptrdiff_t count_nonzeros(const Region &region, const View<Real> &values) {
    ptrdiff_t zeros = 0;
    for_each_row(
        region,
        [&](HYPRE_Int length, const Real *row) { zeros += std::count(row, row + length, 0); },
        values);
    return region.cells() - zeros;
}

// Stock then reads a ghost of its scratch vector, with whatever another level left there. Only its
// own cycle gives those iterates.
bool interpolates_from_outside(const LevelGeometry &level) {
    const int axis = level.axis;
    ptrdiff_t unmatched_weights = 0;
    for (HYPRE_Int box = 0; box < static_cast<HYPRE_Int>(level.boxes.size()); ++box) {
        const auto &weights = level.interpolation[box];
        for_each_odd_face(
            level.boxes[box], axis, [&](int side, const Region &beyond, HYPRE_Int at) {
                const auto weights_towards = [&](const Region &part) {
                    return part.empty() ? 0
                                        : count_nonzeros(part.with(axis, at, at), weights.of(side));
                };
                unmatched_weights += weights_towards(beyond);
                for (const Piece &ghost : level.for_interpolation.ghosts_of(box)) {
                    unmatched_weights -= weights_towards(ghost.region.intersection(beyond));
                }
            });
    }
    return unmatched_weights > 0;
}

} // namespace

const char *Hierarchy::build() {
    if (const char *obstacle = obstacle_in(original)) {
        return obstacle;
    }
    for (size_t number = 0; number < original.levels.size(); ++number) {
        const StockLevel &given = original.levels[number];
        LevelGeometry &level = levels.add();
        static_cast<LevelSettings &>(level) = {
            given.matrix.grid, given.matrix.stencil, given.interpolation.stencil,
            given.axis,        given.smooths,        given.weight};
        for (HYPRE_Int box = 0; box < level.grid.boxes.size(); ++box) {
            level.boxes.push_back(level.grid.boxes[box]);
        }
        if (number > 0) {
            original.find_finer_boxes(number, level.finer_box);
        }
        level.stencil = level.stored_stencil;
        level.matrix.view(given.matrix);
        level.interpolation.view(given.interpolation);
        if (number == 1 && level.smooths) {
            drop_zero_entries(level);
        }
        if (!level.plan_ghosts([&](HaloPattern &pattern, const Stencil &stencil) {
                stock.find_halo(number, stencil, pattern);
            })) {
            return boxes_overlap;
        }
        if (level.axis >= 0 && interpolates_from_outside(level)) {
            return points_out_of_grid;
        }
    }
    return nullptr;
}

} // namespace hypre_ep

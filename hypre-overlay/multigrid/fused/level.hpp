// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level of hypre's hierarchy, as the fused cycle needs it.
#pragma once

#include "ep/grid/field.hpp"
#include "ep/halo/piece_plan.hpp"
#include "ep/kernels/grid_transfer.hpp"
#include "ep/multigrid/fused/operator.hpp"

namespace hypre_ep {

// What does not depend on who holds the cells.
struct LevelSettings {
    Grid grid; // its boxes are stock's, before any gathering
    Stencil stored_stencil;
    Stencil interpolation_stencil;
    int axis = -1; // of coarsening; negative on the bottom level
    bool smooths = true;
    Real weight = 1;
};

// What does not depend on the precision.
struct LevelGeometry : LevelSettings {
    Array<Region> boxes;
    Array<HYPRE_Int> finer_box; // the same box's number on the level above
    Stencil stencil;            // without entries that add nothing on this rank
    Operator matrix;
    Operator interpolation;

    PiecePlan for_stencil;
    PiecePlan for_restriction;
    PiecePlan for_interpolation;

    // If fewer ranks hold this level than the one above, b comes down to them and x goes back.
    bool is_gathered = false;
    PiecePlan for_gathering;
    PiecePlan for_scattering;

    // `find(pattern, stencil)` finds a stencil's ghosts. Returns false if boxes overlap.
    template <class Find>
    bool plan_ghosts(const Find &find) {
        bool apart = true;
        if (smooths) {
            HaloPattern pattern;
            find(pattern, stored_stencil);
            apart = for_stencil.build(grid, boxes, pattern, {-1, false, true});
        }
        if (axis >= 0) {
            HaloPattern line;
            find(line, interpolation_stencil);
            for_restriction.build(grid, boxes, line, {axis, true, true});
            for_interpolation.build(grid, boxes, line, {axis, false, false});
        }
        return apart;
    }
};

// A source, three sweeps or half sweeps, and a residual.
constexpr int max_stages = 5;

template <class T>
struct Level {
    LevelGeometry *geometry = nullptr;
    Array<Coefficients<T>> matrix;
    Array<Coefficients<T>> interpolation;
    // Unless they are empty, these take the place of the two above. The first is scaled.
    Array<Coefficients<float>> narrow_matrix;
    Array<Coefficients<float>> narrow_interpolation;
    T narrow_factor = 1;

    Field<T> b;
    Field<T> x;
    Field<T> between_passes[2];

    // The next level's b and x lie here, by this level's boxes: a box that coarsening removes
    // still has to interpolate from its neighbours.
    Field<T> coarse_b;
    Field<T> coarse_x;

    Array<T> ghost_values[max_stages];
    Array<T> moved_values;

    // Calls `use(the box's GridTransfer)`.
    template <class Use>
    void with_transfer(HYPRE_Int box, const Use &use) const {
        if (narrow_interpolation.empty()) {
            const Coefficients<T> &weights = interpolation[box];
            use(GridTransfer<T>{geometry->axis, weights.of(0), weights.of(1)});
        } else {
            const Coefficients<float> &weights = narrow_interpolation[box];
            use(GridTransfer<T, float>{geometry->axis, weights.of(0), weights.of(1)});
        }
    }
};

} // namespace hypre_ep

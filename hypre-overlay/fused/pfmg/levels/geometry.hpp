// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level of hypre's hierarchy: its boxes, its operators and the plans of its exchanges.
#pragma once

#include "ep/fused/pfmg/levels/operator.hpp"
#include "ep/halo/piece_plan.hpp"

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
    Array<Int> finer_box; // the same box's number on the level above
    Stencil stencil;      // without entries that add nothing on this rank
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
        const bool wraps_rows = !device::in_use();
        bool apart = true;
        if (smooths) {
            HaloPattern pattern;
            find(pattern, stored_stencil);
            apart = for_stencil.build(grid, boxes, pattern, {-1, false, wraps_rows});
        }
        if (axis >= 0) {
            HaloPattern line;
            find(line, interpolation_stencil);
            for_restriction.build(grid, boxes, line, {axis, true, wraps_rows});
            for_interpolation.build(grid, boxes, line, {axis, false, false});
        }
        return apart;
    }
};

} // namespace hypre_ep

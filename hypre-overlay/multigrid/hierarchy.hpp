// SPDX-License-Identifier: Apache-2.0 OR MIT
// The geometry of the hierarchy that hypre's set-up has built.
#pragma once

#include "_hypre_struct_ls.h"
#include "ep/multigrid/level.hpp"
#include "pfmg.h"

namespace hypre_ep {

// Returns why this rank's share of `matrix` cannot be fused, or null, and reads its stencil.
const char *read_matrix(hypre_StructMatrix *matrix, Shape &shape);

// Collective. Returns `obstacle`, or a text of its own if only other ranks have one.
const char *agree_on_obstacle(const char *obstacle, MPI_Comm comm);

enum class Guess {
    given,
    zero,
    cleared, // zero, and stock would also have stored zeros in x
};

constexpr const char *boxes_overlap = "boxes overlap";
constexpr const char *points_out_of_grid = "coefficients point out of the grid; set them to zero";

// A box's face interpolates from ghosts if it is odd along the coarsened axis. For each such face,
// calls `visit(side, those ghosts, the index of its weights along the axis)`.
template <class Visit>
void for_each_odd_face(const Region &cells, int axis, const Visit &visit) {
    for (const int side : {0, 1}) {
        const HYPRE_Int face = side == 0 ? cells.lo[axis] : cells.hi[axis];
        if (!cells.empty() && is_odd(face)) {
            const HYPRE_Int beyond = face - 1 + 2 * side;
            visit(side, cells.with(axis, beyond, beyond), coarse_index(face));
        }
    }
}

struct Hierarchy {
    ~Hierarchy();

    // Does not communicate. Returns why this rank cannot fuse, or null.
    const char *build(hypre_PFMGData &solver, const HYPRE_Real *jacobi_weights,
                      HYPRE_Int bottom_side);

    hypre_StructStencil *stencil_of(size_t number) const {
        return hypre_StructMatrixStencil(solver->A_l[number]);
    }

    // `find(links, stencil)` finds a stencil's ghosts. Returns false if boxes overlap.
    template <class Find>
    bool plan_ghosts(size_t number, const Find &find) const {
        Geometry &level = *levels[number];
        bool apart = true;
        if (level.smooths || number == 0) {
            Links links;
            find(links, stencil_of(number));
            apart = level.for_stencil.build(level.grid, level.boxes, links, {-1, false, true});
        }
        if (level.axis >= 0) {
            Links line;
            find(line, hypre_StructMatrixStencil(solver->P_l[number]));
            level.for_restriction.build(level.grid, level.boxes, line, {level.axis, true, true});
            level.for_interpolation.build(level.grid, level.boxes, line,
                                          {level.axis, false, false});
        }
        return apart;
    }

    hypre_PFMGData *solver = nullptr;
    MPI_Comm comm{}; // the matrix's: stock never communicates on the solver's
    Array<Geometry *> levels;
    HYPRE_Int relax_type = 0;
    HYPRE_Int bottom_sweeps = 0;
};

} // namespace hypre_ep

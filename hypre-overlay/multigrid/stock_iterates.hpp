// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the cycles with stock's hierarchy and iterates share. Each gives its V-cycle as these steps,
// whose sums are this rank's share:
//
//   descend_finest(guess, sums)     smooths x, and sums <r, r>
//   visit_coarse_levels()
//   ascend_finest(sums)             corrects and smooths x, and sums <b, x>
//   stop_early()                    ends a cycle after descend_finest, with x as that left it
//   sum_correction_squared(with_x)  before ascend_finest: of the correction, or of x with it
#pragma once

#include "ep/kernels/obstacles.hpp"
#include "ep/kernels/reduction.hpp"
#include "ep/multigrid/cycle.hpp"
#include "ep/multigrid/stock_solver.hpp"

#include <cmath>

namespace hypre_ep {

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

inline const char *obstacle_in(const StockHierarchy &hierarchy) {
    for (const StockLevel &level : hierarchy.levels) {
        if (const char *obstacle = obstacle_to_fusing(level.matrix)) {
            return obstacle;
        }
        if (hierarchy.is_red_black() &&
            level.matrix.stencil.count > 2 * level.matrix.stored.ndim()) {
            return "red-black sweeps need a 5- or 7-point stencil";
        }
    }
    if (hierarchy.relax_type < 0 || hierarchy.relax_type > 3) {
        return "the relaxation type is unknown";
    }
    return hierarchy.levels.size() == 1 ? "the grid cannot be coarsened" : nullptr;
}

inline const char *obstacle_at_solve(const Matrix &a, const StockHierarchy &hierarchy) {
    return a.is_constant || !(a.stencil == hierarchy.levels[0].matrix.stencil)
               ? "Solve's matrix has another stencil than Setup's"
               : nullptr;
}

inline void describe_fused(const char *solver, const StockHierarchy &hierarchy, bool single,
                           const char *place) {
    report_once(hierarchy.levels[0].matrix.grid.comm,
                "%s: fused cycle on %zu levels, in %s precision%s", solver, hierarchy.levels.size(),
                single || sizeof(Real) == sizeof(float) ? "single" : "double", place);
}

template <class Steps>
Real apply_once(Steps &cycle) {
    cycle.descend_finest(Guess::cleared, false);
    cycle.visit_coarse_levels();
    return cycle.ascend_finest(true);
}

// Stock's loop over cycles, with its tests for convergence.
template <class Steps>
HYPRE_Int iterate_as_stock(Steps &cycle, const Iteration &wanted, MPI_Comm comm) {
    const bool tests = wanted.tolerance > 0;
    const HYPRE_Real limit = wanted.tolerance * wanted.tolerance;
    HYPRE_Real relative_change = 0;
    HYPRE_Int done = 0;
    for (; done < wanted.max_cycles; ++done) {
        const Real share = cycle.descend_finest(
            done == 0 && wanted.zero_guess ? Guess::zero : Guess::given, tests);
        if (tests) {
            const HYPRE_Real r_squared = sum_over_ranks(share, comm);
            if (wanted.norms != nullptr) {
                wanted.norms[done] = std::sqrt(r_squared);
                wanted.relative_norms[done] =
                    wanted.b_squared > 0 ? std::sqrt(r_squared / wanted.b_squared) : 0;
            }
            if (done > 0 && r_squared / wanted.b_squared < limit &&
                (!wanted.tests_change || relative_change < limit)) {
                cycle.stop_early();
                break;
            }
        }
        cycle.visit_coarse_levels();
        if (tests && wanted.tests_change) {
            const Real correction = sum_over_ranks(cycle.sum_correction_squared(false), comm);
            relative_change = correction / sum_over_ranks(cycle.sum_correction_squared(true), comm);
        }
        cycle.ascend_finest(false);
    }
    return done;
}

} // namespace hypre_ep

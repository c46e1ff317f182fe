// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the cycles with stock's hierarchy and iterates share. Each gives its V-cycle as these steps,
// whose sums are this rank's share:
//
//   descend_finest(guess, sums)     smooths x, and sums <r, r>
//   visit_coarse_levels()
//   ascend_finest(sums)             corrects and smooths x, and sums <b, x>
//   ascend_and_descend(sums, change) ends one cycle and begins the next
//   stop_early()                    ends a cycle after its descent, with x as that left it
#pragma once

#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/kernels/reduction.hpp"
#include "ep/fused/pfmg/cycle.hpp"
#include "ep/fused/pfmg/stock_solver.hpp"

#include <cmath>

namespace hypre_ep {

enum class Guess {
    given,
    zero,
    cleared, // zero, for one cycle that will not stop on its way down
};

struct CycleSums {
    Real main = 0;       // <r, r> or <b, x>
    Real correction = 0; // <e, e>, where e is the correction from the coarse levels
    Real corrected = 0;  // <x + e, x + e>

    CycleSums operator+(const CycleSums &other) const {
        return {main + other.main, correction + other.correction, corrected + other.corrected};
    }
};

constexpr const char *boxes_overlap = "boxes overlap";
constexpr const char *points_out_of_grid = "coefficients point out of the grid; set them to zero";

// A box's face interpolates from ghosts if it is odd along the coarsened axis. For each such face,
// calls `visit(side, those ghosts, the index of its weights along the axis)`.
template <class Visit>
void for_each_odd_face(const Region &cells, int axis, const Visit &visit) {
    for (const int side : {0, 1}) {
        const Int face = side == 0 ? cells.lo[axis] : cells.hi[axis];
        if (!cells.empty() && is_odd(face)) {
            const Int beyond = face - 1 + 2 * side;
            visit(side, cells.with(axis, beyond, beyond), coarse_index(face));
        }
    }
}

inline const char *obstacle_in(const StockHierarchy &hierarchy) {
    for (const StockLevel &level : hierarchy.levels) {
        if (const char *obstacle = obstacle_to_fusing(level.matrix, Constants::taken)) {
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
    const Matrix &at_setup = hierarchy.levels[0].matrix;
    return a.is_constant != at_setup.is_constant || !(a.stencil == at_setup.stencil)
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

// Stock's loop over cycles, with its tests for convergence. If there is a tolerance, it calls
// `watch(cycles done, <r, r>)` before each visit to the coarse levels.
template <class Steps, class Watch>
Int iterate_as_stock(Steps &cycle, const Iteration &wanted, Comm comm, const Watch &watch) {
    const bool tests = wanted.tolerance > 0;
    const HYPRE_Real limit = wanted.tolerance * wanted.tolerance;
    CycleSums sums{cycle.descend_finest(wanted.zero_guess ? Guess::zero : Guess::given, tests)};
    for (Int done = 0;;) {
        if (tests) {
            const HYPRE_Real shares[] = {static_cast<HYPRE_Real>(sums.main),
                                         static_cast<HYPRE_Real>(sums.correction),
                                         static_cast<HYPRE_Real>(sums.corrected)};
            HYPRE_Real totals[3];
            sum_over_ranks(shares, totals, 3, comm);
            const auto [r_squared, correction, corrected] = totals;
            wanted.log(done, r_squared);
            if ((std::isnan(r_squared) && wanted.max_cycles > 1) ||
                (done > 0 && r_squared / wanted.b_squared < limit &&
                 (!wanted.tests_change || correction / corrected < limit))) {
                cycle.stop_early();
                return done;
            }
            watch(done, r_squared);
        }
        cycle.visit_coarse_levels();
        if (++done >= wanted.max_cycles) {
            cycle.ascend_finest(false);
            return done;
        }
        sums = cycle.ascend_and_descend(tests, tests && wanted.tests_change);
    }
}

} // namespace hypre_ep

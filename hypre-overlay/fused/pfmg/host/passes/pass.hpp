// SPDX-License-Identifier: Apache-2.0 OR MIT
// One pass over a level's memory: a source of x, up to three sweeps, and what becomes of the
// result.
#pragma once

#include "ep/fused/pfmg/host/level.hpp"
#include "ep/fused/pfmg/stock_iterates.hpp"

namespace hypre_ep {

// In stock's red-black sweeps, a cell is red if its indices have an odd sum.
constexpr int red = 1;
constexpr int black = 0;

enum class Source { zero, load, jacobi_from_zero, red_from_zero };
enum class Stage { source, jacobi, red_cells, black_cells, residual };
enum class Sum { none, last_stage_squared, rhs_times_x };

// The caller's vectors, when the finest level works in another precision.
struct CallerVectors {
    const Field<Real> *b = nullptr;
    const Field<Real> *x = nullptr;
    Real b_factor = 1;
    Real x_factor = 1;
};

template <class T>
struct Pass {
    Source source = Source::zero;
    const Field<T> *from = nullptr; // what is loaded
    bool corrects = false;          // adds the interpolated coarse solution to the source

    Stage stages[max_stages] = {Stage::source};
    int stage_count = 1;

    const Field<T> *keep = nullptr; // where x goes
    bool exports = false;           // x goes to the caller's
    bool restricts = false;         // the last stage goes to the coarse right-hand side
    Sum sum = Sum::none;
    bool sums_change = false; // the squares of the correction, and of the source with it
    const CallerVectors *caller = nullptr;

    void add(Stage stage) {
        HYPRE_EP_ASSERT(stage_count < max_stages);
        stages[stage_count++] = stage;
    }
    int last_stage() const { return stage_count - 1; }
    int solution_stage() const {
        return stages[last_stage()] == Stage::residual ? last_stage() - 1 : last_stage();
    }

    // The ghosts that are read of a stage's values, or null if none are.
    PiecePlan *ghosts_of(int stage, LevelGeometry &geometry) const {
        if (stage < last_stage()) {
            return &geometry.for_stencil;
        }
        return restricts ? &geometry.for_restriction : nullptr;
    }
};

} // namespace hypre_ep

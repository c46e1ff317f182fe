// SPDX-License-Identifier: Apache-2.0 OR MIT
// Three red-black sweeps on the way down, and their mirror image on the way up, so that the cycle
// is symmetric.
#include "ep/loops/lane_sum.hpp"
#include "ep/multigrid/compact/arithmetic.hpp"
#include "ep/multigrid/compact/hierarchy.hpp"
#include "ep/multigrid/compact/wavefront.hpp"

namespace hypre_ep::compact {
namespace {

// Calls `stage(number, box, rows)` for the whole level.
template <class Stage>
void run_stages(Level &level, const Stage &stage) {
    const Array<StoredBox> &boxes = level.storage.boxes;
    if (!level.layout.exchanges_every_sweep()) {
        for (size_t box = 0; box < boxes.size(); ++box) {
            run_pass(boxes[box], [&](int s, const Region &rows) { stage(s, box, rows); });
        }
        return;
    }
    for (int s = 0; s < stages; ++s) {
        if (s > 0) {
            level.ghosts.run(level.arrays.x, level.arrays.x);
        }
        for (size_t box = 0; box < boxes.size(); ++box) {
            sum_over_rows(boxes[box].cells, [&](const Region &rows) {
                stage(s, box, rows);
                return 0;
            });
        }
    }
}

void descend(Level &level) {
    const Phase phase("Smoothing and restriction");
    // Across an odd period, a cell is read before its colour has had a sweep.
    const bool clears = level.layout.exchanges_every_sweep();
    if (clears) {
        level.storage.clear(level.arrays.x);
    }
    run_stages(level, [&](int stage, size_t box, const Region &rows) {
        if (stage + 1 < stages) {
            relax(level, box, rows, colour_of(stage), sweep_of(stage, true));
        } else if (level.aggregates != nullptr) {
            restrict_residual(level, box, rows);
        }
    });
}

// `row_sums` may be null.
void ascend(Level &level, float *row_sums) {
    const Phase phase("Interpolation and smoothing");
    Array<float *> sums;
    for (const StoredBox &box : level.storage.boxes) {
        if (row_sums != nullptr) {
            sums.push_back(row_sums);
            row_sums += ptrdiff_t{box.cells.size(1)} * box.cells.size(2);
        }
    }
    run_stages(level, [&](int stage, size_t box, const Region &rows) {
        if (stage > 0) {
            relax(level, box, rows, colour_of(stage), sweep_of(stage - 1, false));
        } else if (level.aggregates != nullptr) {
            interpolate(level, box, rows);
        }
        if (stage + 1 == stages && !sums.empty()) {
            dot_rows(level, box, rows, sums[box]);
        }
    });
}

} // namespace

void Hierarchy::visit(size_t number) {
    const Phase phase(number);
    Level &level = *levels[number];
    const bool is_last = number + 1 == levels.size();
    if (is_last && handover != nullptr) {
        handover->apply();
        return;
    }
    descend(level);
    const bool has_deep_ghosts = !level.layout.exchanges_every_sweep();
    if (has_deep_ghosts) {
        level.ghosts.start(level.arrays.x, level.arrays.x, false);
    }
    if (!is_last) {
        const Level &coarse = *levels[number + 1];
        level.send_aggregates(coarse, coarse.arrays.b);
        visit(number + 1);
        level.aggregates->from_coarse.run(coarse.arrays.x, level.aggregates->values());
    }
    if (has_deep_ghosts) {
        level.ghosts.finish();
    }
    ascend(level, number == 0 ? row_sums_.data() : nullptr);
}

double Hierarchy::cycle() {
    size_t rows = 0;
    for (const StoredBox &box : levels[0]->storage.boxes) {
        rows += static_cast<size_t>(box.cells.size(1)) * box.cells.size(2);
    }
    row_sums_.resize(rows);
    visit(0);
    LaneSum<double> sum;
    sum.add(static_cast<HYPRE_Int>(rows), [&](HYPRE_Int row) { return row_sums_.data()[row]; });
    return sum.total();
}

} // namespace hypre_ep::compact

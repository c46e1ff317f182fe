// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/operators.hpp"

#include "ep/loops/lane_sum.hpp"
#include "ep/multigrid/compact/arithmetic.hpp"

namespace hypre_ep::compact {

void relax(const Level &level, size_t box, const Region &rows, Colour colour, Sweep sweep) {
    const StoredBox &stored = level.storage.boxes[box];
    relax_run(level.arrays, stored, stored.run(rows, colour), sweep);
}

[[gnu::flatten]] void restrict_residual(const Level &level, size_t box, const Region &rows) {
    const StoredBox stored = level.storage.boxes[box];
    const AddResidual add(level);
    sum_aggregates(level, box, rows,
                   [&](const HalfRow &half, float *sums) { add(stored, half, sums); });
}

[[gnu::flatten]] void interpolate(const Level &level, size_t box, const Region &rows) {
    const StoredBox stored = level.storage.boxes[box];
    const AddCorrection add(level, box);
    const int last_colour = last_colour_to_transfer(level);
    stored.for_each_half_row(rows, [&](const HalfRow &half) {
        if (half.colour <= last_colour) {
            add(half);
        }
    });
}

void dot_rows(const Level &level, size_t box, const Region &rows, float *sums) {
    const StoredBox stored = level.storage.boxes[box];
    const Region &cells = stored.cells;
    stored.for_each_half_row(rows.intersection(cells), [&](const HalfRow &half) {
        const float *b = level.arrays.b + half.start;
        const float *x = level.arrays.x + half.start;
        LaneSum<float> sum;
        sum.add(half.length, [=](HYPRE_Int i) { return b[i] * x[i]; });
        float &row = sums[half.j - cells.lo[1] + ptrdiff_t{cells.size(1)} * (half.k - cells.lo[2])];
        row = half.i == cells.lo[0] ? sum.total() : row + sum.total();
    });
}

} // namespace hypre_ep::compact

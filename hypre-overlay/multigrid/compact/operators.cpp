// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/operators.hpp"

#include "ep/loops/lane_sum.hpp"
#include "ep/multigrid/compact/stencil.hpp"

namespace hypre_ep::compact {
namespace {

constexpr float sor_weight = 1.22F;

template <int Axes>
void relax_run(const Neighbours<Axes> cells, HYPRE_Int length, Sweep sweep) {
    const auto fill = [&](const auto &new_value) {
        fill_row(
            length, cells.x, [=](auto kind, HYPRE_Int i) __attribute__((always_inline)) {
                return new_value(kind.load(cells.inverse + i).magnitude(), i);
            });
    };
    if (sweep == Sweep::from_zero) {
        fill([=](auto inverse, HYPRE_Int i)
                 __attribute__((always_inline)) { return inverse * inverse.load(cells.b + i); });
    } else if (sweep == Sweep::sor) {
        fill([=](auto inverse, HYPRE_Int i) __attribute__((always_inline)) {
            const auto x = inverse.load(cells.x + i);
            return x + (inverse * cells.template pull<decltype(inverse)>(i) - x) * sor_weight;
        });
    } else {
        const float weight = sweep == Sweep::gauss_seidel ? 1 : sor_weight;
        fill([=](auto inverse, HYPRE_Int i) __attribute__((always_inline)) {
            return inverse * cells.template pull<decltype(inverse)>(i) * weight;
        });
    }
}

// Across an odd period, black cells have black neighbours.
int last_colour_to_transfer(const Level &level) {
    return level.layout.exchanges_every_sweep() ? black : red;
}

} // namespace

void relax(const Level &level, size_t box, const Region &rows, Colour colour, Sweep sweep) {
    const StoredBox &stored = level.storage.boxes[box];
    const Run run = stored.run(rows, colour);
    with_axes(stored, [&](auto axes) {
        relax_run(Neighbours<axes>(level.arrays, stored, run), run.length, sweep);
    });
}

[[gnu::flatten]] void restrict_residual(const Level &level, size_t box, const Region &rows) {
    const StoredBox stored = level.storage.boxes[box];
    const Arrays arrays = level.arrays;
    const int last_colour = last_colour_to_transfer(level);
    with_axes(stored, [&](auto axes) {
        sum_aggregates(level, box, rows, [&](const HalfRow &half, float *sums) {
            if (half.colour > last_colour) {
                return;
            }
            const Neighbours<decltype(axes)::value> cells(arrays, stored, half);
            fill_row(half.length, sums, [=](auto kind, HYPRE_Int i) {
                using B = decltype(kind);
                const B inverse = B::load(cells.inverse + i);
                const B residual =
                    cells.template pull<B>(i) -
                    B::load(cells.x + i) / inverse.where_positive(inverse, B::all(1));
                return B::load(sums + i) + residual.where_positive(inverse, B{});
            });
        });
    });
}

[[gnu::flatten]] void interpolate(const Level &level, size_t box, const Region &rows) {
    const StoredBox stored = level.storage.boxes[box];
    const StoredBox parents = level.aggregates->storage.boxes[box];
    const Coarsening by = level.aggregates->coarsening;
    const Arrays arrays = level.arrays;
    const float *values = level.aggregates->values();
    const int last_colour = last_colour_to_transfer(level);
    stored.for_each_half_row(rows, [&](const HalfRow &half) {
        if (half.colour > last_colour) {
            return;
        }
        const float *correction = values + parents.at(half.i >> by.shift[0], half.j >> by.shift[1],
                                                      half.k >> by.shift[2]);
        const float *inverse = arrays.inverse + half.start;
        float *x = arrays.x + half.start;
        fill_row(half.length, x, [=](auto kind, HYPRE_Int i) {
            using B = decltype(kind);
            return B::load(x + i) +
                   B::load(correction + i).where_positive(B::load(inverse + i), B{});
        });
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

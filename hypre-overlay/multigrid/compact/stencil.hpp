// SPDX-License-Identifier: Apache-2.0 OR MIT
// The 7-point arithmetic on a run of cells, and the host's sums over aggregates.
#pragma once

#include "ep/loops/simd.hpp"
#include "ep/loops/tiles.hpp"
#include "ep/multigrid/compact/level.hpp"

namespace hypre_ep::compact {

// A run's cells with their neighbours along the first `Axes` axes.
template <int Axes>
struct Neighbours {
    HYPRE_EP_SHARED Neighbours(const Arrays &arrays, const StoredBox &box, const Run &run)
        : inverse(arrays.inverse + run.start), b(arrays.b + run.start), x(arrays.x + run.start) {
        for (int axis = 0; axis < Axes; ++axis) {
            face[axis] = arrays.face[axis] + run.start;
            upper[axis] = box.to_upper(run.colour, axis);
            lower[axis] = upper[axis] - box.stride[axis];
        }
    }

    // b + sum of face x(neighbour). Every product has a sum of its own, so that all widths of
    // `B` round alike.
    template <class B>
    [[gnu::always_inline]] HYPRE_EP_SHARED B pull(HYPRE_Int i) const {
        B sum = B::load(b + i);
        HYPRE_EP_EACH_REGISTER(Axes) {
            sum = sum + B::load(face[r] + i) * B::load(x + lower[r] + i);
            sum = sum + B::load(face[r] + upper[r] + i) * B::load(x + upper[r] + i);
        }
        return sum;
    }

    // Joins a cell's faces with `join`.
    template <class B, class Join>
    [[gnu::always_inline]] HYPRE_EP_SHARED B over_faces(HYPRE_Int i, const Join &join) const {
        B result{};
        HYPRE_EP_EACH_REGISTER(Axes) {
            result = join(result, join(B::load(face[r] + i), B::load(face[r] + upper[r] + i)));
        }
        return result;
    }

    const float *inverse;
    const float *b;
    float *x;
    const float *face[Axes];
    ptrdiff_t upper[Axes];
    ptrdiff_t lower[Axes];
};

// Calls `work(the number of axes, as a type)`.
template <class Work>
HYPRE_EP_SHARED auto with_axes(const StoredBox &box, const Work &work) {
    return box.is_flat() ? work(std::integral_constant<int, 2>())
                         : work(std::integral_constant<int, 3>());
}

// Shares the rows of `region` among threads, and adds up `work(some rows of one plane)` in an order
// that does not depend on them.
template <class Work>
auto sum_over_rows(const Region &region, const Work &work) {
    const HYPRE_Int rows = region.size(1);
    return Tiles(rows * region.size(2), region.cells()).sum([&](HYPRE_Int first, HYPRE_Int last) {
        decltype(work(region)) sum = 0;
        while (first < last) {
            const HYPRE_Int j = region.lo[1] + first % rows;
            const HYPRE_Int count = std::min(last - first, region.hi[1] + 1 - j);
            sum += work(region.plane(region.lo[2] + first / rows).with(1, j, j + count - 1));
            first += count;
        }
        return sum;
    });
}

// Sets each aggregate whose last row in the box is among `rows`. `add(half row, its aggregates)`
// is called for all its cells, in a fixed order.
template <class Add>
[[gnu::always_inline]] inline void sum_aggregates(const Level &level, size_t number,
                                                  const Region &rows, const Add &add) {
    const StoredBox &box = level.storage.boxes[number];
    const StoredBox &parents = level.aggregates->storage.boxes[number];
    const int(&shift)[3] = level.aggregates->coarsening.shift;
    float *values = level.aggregates->values();
    const auto is_last = [&](int axis, HYPRE_Int index) {
        return shift[axis] == 0 || is_odd(index) || index == box.cells.hi[axis];
    };
    for (HYPRE_Int k = rows.lo[2]; k <= rows.hi[2]; ++k) {
        for (HYPRE_Int j = rows.lo[1]; is_last(2, k) && j <= rows.hi[1]; ++j) {
            if (!is_last(1, j)) {
                continue;
            }
            const Region row =
                parents.cells.plane(k >> shift[2]).with(1, j >> shift[1], j >> shift[1]);
            if (parents.black == 0) {
                std::fill_n(values + parents.at(row.lo[0], row.lo[1], row.lo[2]), row.size(0),
                            0.0F);
            } else {
                parents.for_each_half_row(row, [&](const HalfRow &half) {
                    std::fill_n(values + half.start, half.length, 0.0F);
                });
            }
            const Region children =
                box.cells.with(1, row.lo[1] << shift[1], j).with(2, row.lo[2] << shift[2], k);
            box.for_each_half_row(children.intersection(box.cells), [&](const HalfRow &half) {
                add(half, values + parents.at(half.i >> shift[0], row.lo[1], row.lo[2]));
            });
        }
    }
}

} // namespace hypre_ep::compact

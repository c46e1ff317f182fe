// SPDX-License-Identifier: Apache-2.0 OR MIT
// The 7-point arithmetic on a run of cells, and the host's sums over aggregates.
#pragma once

#include "ep/compact/levels/level.hpp"
#include "ep/grid/planes.hpp"
#include "ep/loops/simd.hpp"

namespace hypre_ep::compact {

// A run's cells with their neighbours along the first `Axes` axes.
template <int Axes, class T = float>
struct Neighbours {
    Neighbours() = default;

    // For a box that shares no rows.
    [[gnu::always_inline]] HYPRE_EP_SHARED Neighbours(const ArraysOf<T> &arrays,
                                                      const StoredBox &box, const Run &run)
        : Neighbours(arrays, box, run, 0, 0, 0) {}

    [[gnu::always_inline]] HYPRE_EP_SHARED Neighbours(const ArraysOf<T> &arrays,
                                                      const StoredBox &box, const HalfRow &half)
        : Neighbours(arrays, box, half, box.to_coefficients(half.j, half.k),
                     box.to_coefficients(half.j + 1, half.k),
                     Axes > 2 ? box.to_coefficients(half.j, half.k + 1) : 0) {}

    // The shifts lead to the coefficients of the run's row, and of the next along y and along z.
    [[gnu::always_inline]] HYPRE_EP_SHARED
    Neighbours(const ArraysOf<T> &arrays, const StoredBox &box, const Run &run, ptrdiff_t shift,
               ptrdiff_t y_shift, ptrdiff_t z_shift)
        : inverse(arrays.inverse + run.start), excess(arrays.excess + run.start + shift),
          b(arrays.b + run.start), x(arrays.x + run.start) {
        HYPRE_EP_EACH_REGISTER(Axes) {
            upper[r] = box.to_upper(run.colour, r);
            lower[r] = upper[r] - box.stride[r];
            face[r] = arrays.face[r] + run.start + shift;
            upper_face[r] = arrays.face[r] + run.start + upper[r] +
                            (r == 0   ? shift
                             : r == 1 ? y_shift
                                      : z_shift);
        }
    }

    // b + sum of face x(neighbour). Every product has a sum of its own, so that all widths of
    // `B` round alike.
    template <class B>
    [[gnu::always_inline]] HYPRE_EP_SHARED B pull(Int i) const {
        B sum = B::load(b + i);
        HYPRE_EP_EACH_REGISTER(Axes) {
            sum = sum + B::load(face[r] + i) * B::load(x + lower[r] + i);
            sum = sum + B::load(upper_face[r] + i) * B::load(x + upper[r] + i);
        }
        return sum;
    }

    // Joins a cell's faces with `join`.
    template <class B, class Join>
    [[gnu::always_inline]] HYPRE_EP_SHARED B over_faces(Int i, const Join &join) const {
        B result{};
        HYPRE_EP_EACH_REGISTER(Axes) {
            result = join(result, join(B::load(face[r] + i), B::load(upper_face[r] + i)));
        }
        return result;
    }

    template <class B>
    [[gnu::always_inline]] HYPRE_EP_SHARED B strongest(Int i) const {
        return over_faces<B>(i, [](const B &one, const B &other) { return one.max(other); });
    }

    const float *inverse;
    const float *excess;
    const T *b;
    T *x;
    const float *face[Axes];
    const float *upper_face[Axes];
    ptrdiff_t upper[Axes];
    ptrdiff_t lower[Axes];
};

// The same in a box whose faces along each axis are all equal, or else lead to a cell that has no
// equation. Such a cell's x is 0, so no face need be read.
template <int Axes, class T>
struct EqualNeighbours {
    EqualNeighbours(const ArraysOf<T> &arrays, const StoredBox &box, const Run &run,
                    const float (&faces)[3])
        : inverse(arrays.inverse + run.start), b(arrays.b + run.start), x(arrays.x + run.start) {
        HYPRE_EP_EACH_REGISTER(Axes) {
            upper[r] = box.to_upper(run.colour, r);
            lower[r] = upper[r] - box.stride[r];
            face[r] = faces[r];
        }
    }

    template <class B>
    [[gnu::always_inline]] B pull(Int i) const {
        B sum = B::load(b + i);
        HYPRE_EP_EACH_REGISTER(Axes) {
            sum = sum + (B::load(x + lower[r] + i) + B::load(x + upper[r] + i)) * face[r];
        }
        return sum;
    }

    const float *inverse;
    const T *b;
    T *x;
    T face[Axes];
    ptrdiff_t upper[Axes];
    ptrdiff_t lower[Axes];
};

// What an aggregate keeps of a cell's excess. A wall moves further off, so `face` comes in series
// with it, but at least `least_share` is kept, and a small mass term just adds up. However large
// the excess, as in a penalty row, the rest of the aggregate reaches it only through the cell's
// faces.
template <class B>
[[gnu::always_inline]] HYPRE_EP_SHARED inline B kept_excess(const B &given, const B &face,
                                                            float least_share) {
    // The inverse of a smaller one would blow up the rounding in b.
    const B excess = given.max(face * 2e-8F).where_positive(given.min(face), B{});
    const B share = face / (face + excess).where_positive(face, B::all(1));
    const B least = excess * least_share;
    return (excess * share).max(least_share < 1 ? least.min(face * 1.5F) : least);
}

// The same for a cell of full width.
template <class B>
[[gnu::always_inline]] inline B kept_excess(const B &given, const B &strongest) {
    return kept_excess(given, strongest + strongest, 0.5F);
}

// Calls `work(the number of axes, as a type)`.
template <class Work>
[[gnu::always_inline]] HYPRE_EP_SHARED inline auto with_axes(const StoredBox &box,
                                                             const Work &work) {
    return box.is_flat() ? work(std::integral_constant<int, 2>())
                         : work(std::integral_constant<int, 3>());
}

// Sets each aggregate whose last row in the box is among `rows`. `add(half row, its aggregates)`
// is called for all its cells, in a fixed order.
template <class T = float, class Add>
[[gnu::always_inline]] inline void sum_aggregates(const Level &level, size_t number,
                                                  const Region &rows, const Add &add,
                                                  int array = 0) {
    const StoredBox &box = level.storage.boxes[number];
    const StoredBox &parents = level.aggregates->storage.boxes[number];
    const int(&shift)[3] = level.aggregates->coarsening.shift;
    T *values = level.aggregates->values<T>(array);
    const auto is_last = [&](int axis, Int index) {
        return shift[axis] == 0 || is_odd(index) || index == box.cells.hi[axis];
    };
    for (Int k = rows.lo[2]; k <= rows.hi[2]; ++k) {
        for (Int j = rows.lo[1]; is_last(2, k) && j <= rows.hi[1]; ++j) {
            if (!is_last(1, j)) {
                continue;
            }
            const Region row =
                parents.cells.plane(k >> shift[2]).with(1, j >> shift[1], j >> shift[1]);
            if (parents.black == 0) {
                std::fill_n(values + parents.at(row.lo[0], row.lo[1], row.lo[2]), row.size(0),
                            T{0});
            } else {
                parents.for_each_half_row(row, [&](const HalfRow &half) {
                    std::fill_n(values + half.start, half.length, T{0});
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

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Sweeps, transfers and the Krylov loop's updates on a run of cells, which the host and a device
// share.
#pragma once

#include "ep/compact/levels/stencil.hpp"
#include "ep/device/batch.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep::compact {
// nvcc compiles these without SIMD, so a linker must not take its copy for the host's.
#ifdef __CUDACC__
inline namespace scalar {
#endif

enum Colour { red, black };

// With z = (b + sum of face x(neighbour)) / diagonal:
enum class Sweep {
    from_zero,     // x = b / diagonal
    gauss_seidel,  // x = z
    sor_from_zero, // x = weight z
    sor,           // x += weight (z - x)
};

constexpr Colour colour_of(int stage) {
    return stage % 2 == 0 ? red : black;
}

// The half sweeps next to the transfers are plain Gauss-Seidel, and so are the outermost.
constexpr Sweep sweep_of(int number, bool from_zero) {
    if (from_zero && number < 2) {
        return number == 0 ? Sweep::from_zero : Sweep::sor_from_zero;
    }
    return number == 0 || number + 1 == ghost_depth ? Sweep::gauss_seidel : Sweep::sor;
}

// A cell's new x. From zero, `pull` is b.
template <class B>
[[gnu::always_inline]] HYPRE_EP_SHARED inline B swept(Sweep sweep, const B &inverse, const B &pull,
                                                      const B &x) {
    constexpr float sor_weight = 1.22F;
    const B z = inverse.magnitude() * pull;
    return sweep == Sweep::sor             ? x + (z - x) * sor_weight
           : sweep == Sweep::sor_from_zero ? z * sor_weight
                                           : z;
}

template <class B>
[[gnu::always_inline]] HYPRE_EP_SHARED inline B residual_of(const B &inverse, const B &pull,
                                                            const B &x) {
    return (pull - x / inverse.where_positive(inverse, B::all(1))).where_positive(inverse, B{});
}

template <class B>
[[gnu::always_inline]] HYPRE_EP_SHARED inline B corrected(const B &inverse, const B &x,
                                                          const B &correction) {
    return x + correction.where_positive(inverse, B{});
}

// The new x of a run's cells from `i` on.
template <Sweep Kind, class B, class Cells>
[[gnu::always_inline]] HYPRE_EP_SHARED inline B swept_block(const Cells &cells, Int i) {
    return swept(Kind, B::load(cells.inverse + i),
                 Kind == Sweep::from_zero ? B::load(cells.b + i) : cells.template pull<B>(i),
                 Kind == Sweep::sor ? B::load(cells.x + i) : B{});
}

// Calls `work(the sweep, as a type)`.
template <class Work>
HYPRE_EP_SHARED void with_sweep(Sweep sweep, const Work &work) {
    switch (sweep) {
    case Sweep::from_zero:
        return work(std::integral_constant<Sweep, Sweep::from_zero>());
    case Sweep::gauss_seidel:
        return work(std::integral_constant<Sweep, Sweep::gauss_seidel>());
    case Sweep::sor_from_zero:
        return work(std::integral_constant<Sweep, Sweep::sor_from_zero>());
    default:
        return work(std::integral_constant<Sweep, Sweep::sor>());
    }
}

// sums += b - A x
template <class Cells, class T>
[[gnu::always_inline]] HYPRE_EP_SHARED inline void add_residual(const Cells cells, Int length,
                                                                T *sums) {
    fill_row(
        length, sums, [=](auto kind, Int i) __attribute__((always_inline)) {
            using B = decltype(kind);
            return B::load(sums + i) + residual_of(B::load(cells.inverse + i),
                                                   cells.template pull<B>(i), B::load(cells.x + i));
        });
}

// x += its aggregate's value
template <class T>
struct AddCorrection {
    using Result = device::Nothing;

    AddCorrection(const Level &level, size_t box)
        : parents(level.aggregates->storage.boxes[box]), by(level.aggregates->coarsening),
          arrays(level.arrays_of<T>()), values(level.aggregates->values<T>()),
          weight(level.aggregates->weight) {}

    HYPRE_EP_SHARED void operator()(const StoredBox & /*box*/, const HalfRow &half) const {
        const T *correction = values + parents.at(half.i >> by.shift[0], half.j >> by.shift[1],
                                                  half.k >> by.shift[2]);
        const float *inverse = arrays.inverse + half.start;
        T *x = arrays.x + half.start;
        fill_row(half.length, x, [=, times = weight](auto kind, Int i) {
            return corrected(kind.load(inverse + i), kind.load(x + i),
                             kind.load(correction + i) * times);
        });
    }

    StoredBox parents;
    Coarsening by;
    ArraysOf<T> arrays;
    const T *values;
    float weight;
};

// The residual of one of a box's split cells.
template <class T>
struct SplitResidual {
    using Result = device::Nothing;

    SplitResidual(const Level &level, size_t number)
        : arrays(level.arrays_of<T>()), box(level.storage.boxes[number]) {
        const SplitCells &split = *level.split_cells;
        const Int first = number > 0 ? split.ends[number - 1] : 0;
        count = split.ends[number] - first;
        cells = split.cells.data() + first;
        residuals = split.residuals.data<T>() + first;
    }

    HYPRE_EP_SHARED void operator()(int index) const {
        const HalfRow place = box.cell(cells[index].i, cells[index].j, cells[index].k);
        residuals[index] = stored != nullptr ? stored[place.start] : with_axes(box, [&](auto axes) {
            const Neighbours<decltype(axes)::value, T> cell(arrays, box, place);
            return cell.template pull<Simd<T, 1, 1>>(0).part[0] + *cell.x / *cell.inverse;
        });
    }

    ArraysOf<T> arrays;
    StoredBox box;
    Int count;
    const SplitCells::Index *cells;
    T *residuals;
    const float *stored = nullptr; // if a pass has left all residuals there
};

template <class T>
HYPRE_EP_SHARED float dot_of(const T *x, const T *y, Int length) {
    LaneSum<float> sum;
    sum.add(length, [=](Int i) { return static_cast<float>(x[i] * y[i]); });
    return sum.total();
}

// p = z + beta p
HYPRE_EP_SHARED inline void new_direction(const Arrays &arrays, const Run &run, float beta) {
    const float *z = arrays.x + run.start;
    float *p = arrays.direction + run.start;
    if (beta == 0) {
        fill_row(run.length, p, [=](auto kind, Int i) { return kind.load(z + i); });
    } else {
        fill_row(run.length, p,
                 [=](auto kind, Int i) { return kind.load(z + i) + kind.load(p + i) * beta; });
    }
}

// q = excess p + sum of face (p - neighbour). A rounded diagonal would lose the row's sum.
// Returns <p, q>.
[[gnu::always_inline]] HYPRE_EP_SHARED inline float
multiply(const Arrays &arrays, const StoredBox &box, const HalfRow &half) {
    const float *p = arrays.direction + half.start;
    with_axes(
        box, [&](auto axes) __attribute__((always_inline)) {
            constexpr int count = decltype(axes)::value;
            const Neighbours<count> cells(arrays, box, half);
            fill_row(
                half.length, cells.x, [=](auto kind, Int i) __attribute__((always_inline)) {
                    using B = decltype(kind);
                    const B own = B::load(p + i);
                    B sum = B::load(cells.excess + i) * own;
                    HYPRE_EP_EACH_REGISTER(count) {
                        sum = sum +
                              B::load(cells.face[r] + i) * (own - B::load(p + cells.lower[r] + i));
                        sum = sum + B::load(cells.upper_face[r] + i) *
                                        (own - B::load(p + cells.upper[r] + i));
                    }
                    return sum;
                });
        });
    return dot_of(p, arrays.x + half.start, half.length);
}

// r = growth (r - alpha q). Returns <r, r>, without the weights if there are any.
HYPRE_EP_SHARED inline float new_residual(const Arrays &arrays, const Run &run, float alpha,
                                          float growth, bool is_weighted) {
    const float *q = arrays.x + run.start;
    float *r = arrays.b + run.start;
    fill_row(run.length, r, [=](auto kind, Int i) {
        return (kind.load(r + i) - kind.load(q + i) * alpha) * growth;
    });
    if (!is_weighted) {
        return dot_of(r, r, run.length);
    }
    const float *unweight = arrays.unweight + run.start;
    LaneSum<float> sum;
    sum.add(run.length, [=](Int i) { return (r[i] * unweight[i]) * (r[i] * unweight[i]); });
    return sum.total();
}

#ifdef __CUDACC__
} // namespace scalar
#endif
} // namespace hypre_ep::compact

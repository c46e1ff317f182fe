// SPDX-License-Identifier: Apache-2.0 OR MIT
// The cycle's sweeps and transfers on a run of cells, which the host and a device share.
#pragma once

#include "ep/multigrid/compact/operators.hpp"
#include "ep/multigrid/compact/stencil.hpp"

namespace hypre_ep::compact {
// nvcc compiles these without SIMD, so a linker must not take its copy for the host's.
#ifdef __CUDACC__
inline namespace scalar {
#endif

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

template <Sweep Kind, int Axes>
HYPRE_EP_SHARED void sweep_run(const Neighbours<Axes> cells, HYPRE_Int length) {
    fill_row(
        length, cells.x, [=](auto kind, HYPRE_Int i) __attribute__((always_inline)) {
            using B = decltype(kind);
            return swept(Kind, B::load(cells.inverse + i),
                         Kind == Sweep::from_zero ? B::load(cells.b + i)
                                                  : cells.template pull<B>(i),
                         Kind == Sweep::sor ? B::load(cells.x + i) : B{});
        });
}

HYPRE_EP_SHARED inline void relax_run(const Arrays &arrays, const StoredBox &box, const Run &run,
                                      Sweep sweep) {
    with_axes(box, [&](auto axes) {
        const Neighbours<decltype(axes)::value> cells(arrays, box, run);
        switch (sweep) {
        case Sweep::from_zero:
            return sweep_run<Sweep::from_zero>(cells, run.length);
        case Sweep::gauss_seidel:
            return sweep_run<Sweep::gauss_seidel>(cells, run.length);
        case Sweep::sor_from_zero:
            return sweep_run<Sweep::sor_from_zero>(cells, run.length);
        default:
            return sweep_run<Sweep::sor>(cells, run.length);
        }
    });
}

// Across an odd period, black cells have black neighbours.
inline int last_colour_to_transfer(const Level &level) {
    return level.layout.exchanges_every_sweep() ? black : red;
}

// sums += b - A x
struct AddResidual {
    explicit AddResidual(const Level &level)
        : arrays(level.arrays), last_colour(last_colour_to_transfer(level)) {}

    HYPRE_EP_SHARED void operator()(const StoredBox &box, const HalfRow &half, float *sums) const {
        if (half.colour > last_colour) {
            return;
        }
        with_axes(box, [&](auto axes) {
            const Neighbours<decltype(axes)::value> cells(arrays, box, half);
            fill_row(half.length, sums, [=](auto kind, HYPRE_Int i) {
                using B = decltype(kind);
                return B::load(sums + i) + residual_of(B::load(cells.inverse + i),
                                                       cells.template pull<B>(i),
                                                       B::load(cells.x + i));
            });
        });
    }

    Arrays arrays;
    int last_colour;
};

// x += its aggregate's value
struct AddCorrection {
    AddCorrection(const Level &level, size_t box)
        : parents(level.aggregates->storage.boxes[box]), by(level.aggregates->coarsening),
          arrays(level.arrays), values(level.aggregates->values()) {}

    HYPRE_EP_SHARED void operator()(const HalfRow &half) const {
        const float *correction = values + parents.at(half.i >> by.shift[0], half.j >> by.shift[1],
                                                      half.k >> by.shift[2]);
        const float *inverse = arrays.inverse + half.start;
        float *x = arrays.x + half.start;
        fill_row(half.length, x, [=](auto kind, HYPRE_Int i) {
            return corrected(kind.load(inverse + i), kind.load(x + i), kind.load(correction + i));
        });
    }

    StoredBox parents;
    Coarsening by;
    Arrays arrays;
    const float *values;
};

#ifdef __CUDACC__
} // namespace scalar
#endif
} // namespace hypre_ep::compact

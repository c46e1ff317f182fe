// SPDX-License-Identifier: Apache-2.0 OR MIT
// The operations that need no neighbours. Each covers a region.
#pragma once

#include "ep/fused/kernels/plane_stencil.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep {

// out = factor in. The product is formed in the wider type, so that the narrower need only hold the
// result.
template <class From, class To>
[[gnu::noinline]] void convert(const Region &region, const View<From> &in, Real factor,
                               const View<To> &out) {
    for_each_row(
        region,
        [=](Int length, const From *from, To *to) {
#pragma omp simd
            for (Int i = 0; i < length; ++i) {
                to[i] = static_cast<To>(factor * from[i]);
            }
        },
        in, out);
}

// <x, y>
template <class T>
[[gnu::noinline]] Real dot(const Region &region, const View<T> &x, const View<T> &y) {
    LaneSum<T> sum;
    for_each_row(
        region,
        [&](Int length, const T *left, const T *right) {
            sum.add(length, [=](Int i) { return left[i] * right[i]; });
        },
        x, y);
    return sum.total();
}

// y += alpha x
[[gnu::noinline]] inline void add_multiple(const Region &region, Real alpha, const View<Real> &x,
                                           const View<Real> &y) {
    for_each_row(
        region,
        [=](Int length, const Real *from, Real *to) {
            fill_row(length, to, [=](auto kind, Int i) {
                return kind.load(to + i) + kind.load(from + i) * alpha;
            });
        },
        x, y);
}

// out = weight b / diagonal: a Jacobi sweep from zero.
template <class T, class A>
[[gnu::noinline]] void start_jacobi(const Region &region, const View<A> &diagonal, const View<T> &b,
                                    T weight, const View<T> &out) {
    for_each_row(
        region,
        [=](Int length, const A *d, const T *rhs, T *x) {
            fill_row(length, x, [=](auto kind, Int i) {
                return kind.load(rhs + i) / kind.load(d + i) * weight;
            });
        },
        diagonal, b, out);
}

// x += weight r / diagonal: a Jacobi sweep, given the residual.
template <class T>
[[gnu::noinline]] void correct_jacobi(const Region &region, const View<T> &diagonal,
                                      const View<T> &r, T weight, const View<T> &x) {
    for_each_row(
        region,
        [=](Int length, const T *d, const T *residual, T *row) {
            fill_row(length, row, [=](auto kind, Int i) {
                return kind.load(row + i) + kind.load(residual + i) / kind.load(d + i) * weight;
            });
        },
        diagonal, r, x);
}

// out = factor b / diagonal on the cells of one plane that have `colour`: half a sweep from zero.
// The other cells get 0.
template <class T, class A>
[[gnu::noinline]] void start_gauss_seidel(const Region &region, const View<A> &diagonal,
                                          const View<T> &b, int colour, const View<T> &out,
                                          T factor = 1) {
    Int corner = region.lo[0] + region.lo[1] + region.lo[2] + colour;
    for_each_row(
        region,
        [&](Int length, const A *d, const T *rhs, T *x) {
            fill_row(length, x, [=](auto kind, Int i) {
                using B = decltype(kind);
                return (B::load(rhs + i) / B::load(d + i) * factor)
                    .where(even_cells<B, T>(corner + i), B{});
            });
            ++corner;
        },
        diagonal, b, out);
}

} // namespace hypre_ep

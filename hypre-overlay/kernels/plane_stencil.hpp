// SPDX-License-Identifier: Apache-2.0 OR MIT
// All of the fused code's stencil arithmetic. It serves any stencil within a cell's 26 neighbours,
// and symmetric storage too, where hypre points a mirrored entry at the neighbour's coefficient.
#pragma once

#include "ep/grid/matrix.hpp"

namespace hypre_ep {

constexpr int max_entries_per_sweep = 9;

// A matrix and a vector x on part of one plane. No result may share memory with x.
// Coefficients of a narrower type A are `factor` times the matrix's.
template <class T, class A = T>
class PlaneStencil {
public:
    // `x` views the planes below, at and above the region's, which have the same row pitch.
    PlaneStencil(const Stencil &stencil, const Coefficients<A> &a, const View<T> (&x)[3],
                 const Region &region, T factor = 1)
        : region_(region), count_(stencil.count), factor_(factor), a_row_(a.layout.row),
          x_row_(x[1].row), centre_(x[1].at(region)) {
        if (stencil.centre >= 0) {
            const View<A> diagonal = a.of(stencil.centre);
            diagonal_ = diagonal.at(region);
            diagonal_row_ = diagonal.row;
        }
        for (int e = 0; e < count_; ++e) {
            const int *offset = stencil.offset[e];
            a_[e] = a.of(stencil.entry[e]).at(region);
            x_[e] = x[1 + offset[2]].at(region.lo[0] + offset[0], region.lo[1] + offset[1],
                                        region.lo[2] + offset[2]);
        }
    }

    // Only the region's first row and every `step`th after it are computed.
    PlaneStencil &every(HYPRE_Int step) {
        step_ = step;
        return *this;
    }

    // out = A x
    void product(const View<T> &out) const {
        apply(out, out, [](auto cell) { return cell.diagonal() * cell.x + cell.neighbours; });
    }

    // out = b - A x
    void residual(const View<T> &b, const View<T> &out) const {
        apply(b, out, [inverse = 1 / factor_](auto cell) {
            return scaled(cell.b() - (cell.diagonal() * cell.x + cell.neighbours), inverse);
        });
    }

    // out = b - (A - diag(A)) x. The stencil needs no centre.
    void subtract_neighbours(const View<T> &b, const View<T> &out) const {
        apply(b, out, [](auto cell) { return cell.b() - cell.neighbours; });
    }

    // out = x + weight (b - A x) / diag(A)
    void jacobi(const View<T> &b, T weight, const View<T> &out) const {
        apply(b, out, [=](auto cell) {
            return (cell.b() - cell.neighbours) / cell.diagonal() * weight + cell.x * (1 - weight);
        });
    }

    // out = x + (b - A x) / diag(A) where the indices sum to `colour` modulo 2, and x elsewhere.
    // Computing all and keeping half is quicker than a stride of 2.
    void gauss_seidel(const View<T> &b, int colour, const View<T> &out) const;

private:
    template <class B>
    [[gnu::always_inline]] static B scaled(const B &values, T factor) {
        return std::is_same_v<T, A> ? values : values * factor;
    }

    template <class B>
    struct Cell {
        B neighbours;
        B x;
        const A *diagonal_row;
        const T *b_row;
        T factor;
        HYPRE_Int i; // both from the region's corner
        HYPRE_Int j;

        B diagonal() const { return B::load(diagonal_row + i); }
        B b() const { return scaled(B::load(b_row + i), factor); }
    };

    // A processor prefetches only so many arrays at once. So a large stencil takes several sweeps,
    // which add up in `out`.
    template <class Formula>
    void apply(const View<T> &b, const View<T> &out, const Formula formula) const {
        int first = 0;
        for (; first + max_entries_per_sweep < count_; first += max_entries_per_sweep) {
            sweep(first, first + max_entries_per_sweep, b, out,
                  [](auto cell) { return cell.neighbours; });
        }
        sweep(first, count_, b, out, formula);
    }

    template <class Formula>
    [[gnu::noinline]] void sweep(int first, int end, const View<T> &b, const View<T> &out,
                                 const Formula formula) const {
        const HYPRE_Int length = region_.size(0);
        const T factor = factor_;
        for (HYPRE_Int j = 0; j < region_.size(1); j += step_) {
            const A *diagonal_row = diagonal_ + j * diagonal_row_;
            const T *b_row = b.at(region_) + j * b.row;
            T *out_row = out.at(region_) + j * out.row;
            const ptrdiff_t a_first = j * a_row_;
            const ptrdiff_t x_first = j * x_row_;
            fill_row(
                length, out_row, [&](auto kind, HYPRE_Int i) __attribute__((always_inline)) {
                    using B = decltype(kind);
                    const ptrdiff_t a_at = a_first + i;
                    const ptrdiff_t x_at = x_first + i;
                    B sum = first > 0 ? B::load(out_row + i) : B{};
                    for (int e = first; e < end; ++e) {
                        sum = sum + B::load(a_[e] + a_at) * B::load(x_[e] + x_at);
                    }
                    return formula(
                        Cell<B>{sum, B::load(centre_ + x_at), diagonal_row, b_row, factor, i, j});
                });
        }
    }

    Region region_;
    HYPRE_Int step_ = 1;
    int count_;
    T factor_;
    ptrdiff_t a_row_;
    ptrdiff_t x_row_;
    ptrdiff_t diagonal_row_ = 0;
    const A *diagonal_ = nullptr;
    const T *centre_;
    const A *a_[max_neighbours];
    const T *x_[max_neighbours];
};

template <class T>
struct Checkerboard {
    T values[max_block_cells + 1]{};

    constexpr Checkerboard() {
        for (int i = 0; i <= max_block_cells; i += 2) {
            values[i] = 1;
        }
    }
};

// Not zero at the cells where `first` plus the cell's place in the block is even.
template <class B, class T>
[[gnu::always_inline]] inline B even_cells(HYPRE_Int first) {
    static constexpr Checkerboard<T> board;
    return B::load(board.values + (first & 1));
}

template <class T, class A>
void PlaneStencil<T, A>::gauss_seidel(const View<T> &b, int colour, const View<T> &out) const {
    const HYPRE_Int corner = region_.lo[0] + region_.lo[1] + region_.lo[2] + colour;
    apply(b, out, [=](auto cell) {
        return ((cell.b() - cell.neighbours) / cell.diagonal())
            .where(even_cells<decltype(cell.x), T>(corner + cell.i + cell.j), cell.x);
    });
}

} // namespace hypre_ep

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
    PlaneStencil &every(Int step) {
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
    void gauss_seidel(const View<T> &b, int colour, const View<T> &out) const;

private:
    template <class B>
    [[gnu::always_inline]] static B scaled(const B &values, T factor) {
        return std::is_same_v<T, A> ? values : values * factor;
    }

    struct EveryCell {
        template <class B>
        [[gnu::always_inline]] static B pick(B block) {
            return block;
        }
    };

    // The cells that `Chosen` picks from a block of kind B.
    template <class B, class Chosen>
    struct Cell {
        using Block = B;
        using Values = decltype(Chosen::pick(B()));

        Values neighbours;
        Values x;
        const T *x_block;
        const A *diagonal_row;
        const T *b_row;
        T factor;
        Int i; // both from the region's corner
        Int j;

        Values diagonal() const { return Chosen::pick(B::load(diagonal_row + i)); }
        Values b() const { return scaled(Chosen::pick(B::load(b_row + i)), factor); }
        B put(const Values &values) const { return Chosen::put(values, B::load(x_block)); }
    };

    // A processor prefetches only so many arrays at once. So a large stencil takes several sweeps,
    // which add up in `out`. With `OneColour`, the last is for the cells where `corner` plus their
    // i and j is even.
    template <bool OneColour = false, class Formula>
    void apply(const View<T> &b, const View<T> &out, const Formula formula, Int corner = 0) const {
        int first = 0;
        for (; first + max_entries_per_sweep < count_; first += max_entries_per_sweep) {
            sweep<false>(first, first + max_entries_per_sweep, b, out, 0, Neighbours());
        }
        sweep<OneColour>(first, count_, b, out, corner, formula);
    }

    struct Neighbours {
        template <class C>
        auto operator()(const C &cell) const {
            return cell.neighbours;
        }
    };

    template <bool OneColour, class Formula>
    [[gnu::noinline]] void sweep(int first, int end, const View<T> &b, const View<T> &out,
                                 Int corner, const Formula formula) const {
        for (Int j = 0; j < region_.size(1); j += step_) {
            if constexpr (!OneColour) {
                sweep_row<EveryCell>(first, end, b, out, j, formula);
            } else if (is_odd(corner + j)) {
                sweep_row<EverySecond<1>>(first, end, b, out, j, formula);
            } else {
                sweep_row<EverySecond<0>>(first, end, b, out, j, formula);
            }
        }
    }

    template <class Chosen, class Formula>
    [[gnu::always_inline]] void sweep_row(int first, int end, const View<T> &b, const View<T> &out,
                                          Int j, const Formula &formula) const {
        const T factor = factor_;
        const A *diagonal_row = diagonal_ + j * diagonal_row_;
        const T *b_row = b.at(region_) + j * b.row;
        T *out_row = out.at(region_) + j * out.row;
        const ptrdiff_t a_first = j * a_row_;
        const ptrdiff_t x_first = j * x_row_;
        fill_row(
            region_.size(0), out_row, [&](auto kind, Int i) __attribute__((always_inline)) {
                using B = decltype(kind);
                const ptrdiff_t a_at = a_first + i;
                const ptrdiff_t x_at = x_first + i;
                auto sum = Chosen::pick(first > 0 ? B::load(out_row + i) : B{});
                for (int e = first; e < end; ++e) {
                    sum = sum +
                          Chosen::pick(B::load(a_[e] + a_at)) * Chosen::pick(B::load(x_[e] + x_at));
                }
                return formula(Cell<B, Chosen>{sum, Chosen::pick(B::load(centre_ + x_at)),
                                               centre_ + x_at, diagonal_row, b_row, factor, i, j});
            });
    }

    Region region_;
    Int step_ = 1;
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
[[gnu::always_inline]] inline B even_cells(Int first) {
    static constexpr Checkerboard<T> board;
    return B::load(board.values + (first & 1));
}

template <class T, class A>
void PlaneStencil<T, A>::gauss_seidel(const View<T> &b, int colour, const View<T> &out) const {
    const Int corner = region_.lo[0] + region_.lo[1] + region_.lo[2] + colour;
    const auto formula = [=](auto cell) {
        using B = typename decltype(cell)::Block;
        const auto relaxed = (cell.b() - cell.neighbours) / cell.diagonal();
        if constexpr (std::is_same_v<B, decltype(cell.x)>) {
            return relaxed.where(even_cells<B, T>(corner + cell.i + cell.j), cell.x);
        } else {
            return cell.put(relaxed);
        }
    };
    apply<true>(b, out, formula, corner);
}

} // namespace hypre_ep

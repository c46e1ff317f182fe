// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/kernels/coarsening.hpp"

#include "ep/kernels/planes.hpp"

#include <array>

namespace hypre_ep {
namespace {

using Step = std::array<int, 3>;

// Longer rows are taken in parts, so that the scratch fits on a thread's stack.
constexpr HYPRE_Int max_length = 128;
constexpr Real zeros[max_length] = {};

Step with(Step step, int axis, int value) {
    step[axis] = value;
    return step;
}

// Calls `visit(step, entry)` for all entries, the centre first.
template <class Visit>
void for_each_entry(const Stencil &stencil, const Visit &visit) {
    visit(Step{}, stencil.centre);
    for (int e = 0; e < stencil.count; ++e) {
        visit(Step{stencil.offset[e][0], stencil.offset[e][1], stencil.offset[e][2]},
              stencil.entry[e]);
    }
}

template <class Visit>
void for_each_short_row(const Region &part, const Visit &visit) {
    for (HYPRE_Int j = part.lo[1]; j <= part.hi[1]; ++j) {
        for (HYPRE_Int i = part.lo[0]; i <= part.hi[0]; i += max_length) {
            visit(part.with(1, j, j).with(0, i, std::min(i + max_length - 1, part.hi[0])));
        }
    }
}

// The fine coefficients around one coarse row, each with a stride of 1.
class FineRows {
public:
    explicit FineRows(const FineBox &fine) : axis_(fine.axis), a_(fine.a) {
        for (auto &sides : rows_) {
            std::fill_n(sides, 3, zeros);
        }
        for_each_entry(fine.stencil, [&](const Step &step, int entry) {
            places_[count_] = place_of(step);
            starts_[count_++] = a_.starts[entry];
        });
    }

    // With `odd_only`, only side 1 may be read.
    void move_to(const Region &row, bool odd_only) {
        const Region first = row.with(axis_, 2 * row.lo[axis_], 2 * row.lo[axis_]);
        const Real *base = a_.layout.at(first);
        const ptrdiff_t step = axis_ == 1 ? a_.layout.row : a_.layout.plane;
        const HYPRE_Int length = row.size(0);
        for (int e = 0; e < count_; ++e) {
            const Real *values = base + starts_[e];
            const Real **sides = rows_[places_[e]];
            if (axis_ > 0) {
                sides[0] = values - step;
                sides[1] = values;
                sides[2] = values + step;
                continue;
            }
            Real *even = split_[e][0];
            Real *odd = split_[e][1];
            sides[0] = odd;
            sides[1] = even;
            sides[2] = odd + 1;
            odd[0] = odd_only ? 0 : values[-1];
#pragma omp simd
            for (HYPRE_Int i = 0; i < length; ++i) {
                even[i] = values[2 * i];
                odd[i + 1] = values[2 * i + 1];
            }
        }
    }

    // The entry `step` of the cells that lie `side` from the even ones. One that is absent is zero.
    const Real *operator()(int side, const Step &step) const {
        return rows_[place_of(step)][side + 1];
    }

private:
    static int place_of(const Step &step) {
        return 13 + step[0] + 3 * step[1] + 9 * step[2];
    }

    int axis_;
    Coefficients<Real> a_;
    int count_ = 0;
    int places_[27];
    HYPRE_Int starts_[27];
    const Real *rows_[27][3];
    Real split_[27][2][max_length + 8];
};

// The weights that odd cells give to even ones, around one coarse row.
struct WeightRows {
    const FineBox &fine;
    const Region &row;

    // The odd cells are those on `side` of the row, moved by `across`. `near` chooses between the
    // even cell on the row's side of them and the one beyond.
    const Real *operator()(int side, const Step &across, bool near) const {
        const Step at = with(across, fine.axis, side < 0 ? -1 : 0);
        return ((side < 0) == near ? fine.above : fine.below)
            .at(row.lo[0] + at[0], row.lo[1] + at[1], row.lo[2] + at[2]);
    }
};

// What the coupling of an even cell f to the coarse cell at `across` + `to` gets through side s:
//   r (a[f + s](across) p + a[f + s](across + beyond)) + a[f](across + s) p
// r is the weight from f + s to f. p is the one from f + s + across to that coarse cell, and
// `beyond` leads from f + s to it.
struct Path {
    Path(const FineRows &a, const WeightRows &weights, const Step &across, int side, int to)
        : r(weights(side, {}, true)), p(weights(side, across, to == 0)), beside(a(side, across)),
          onward(a(side, with(across, weights.fine.axis, to == 0 ? -side : side))),
          direct(a(0, with(across, weights.fine.axis, side))) {}

    bool is_zero() const { return beside == zeros && onward == zeros && direct == zeros; }

    template <class B>
    [[gnu::always_inline]] B at(HYPRE_Int i) const {
        const B weight = B::load(p + i);
        return B::load(r + i) * (B::load(beside + i) * weight + B::load(onward + i)) +
               B::load(direct + i) * weight;
    }

    const Real *r;
    const Real *p;
    const Real *beside;
    const Real *onward;
    const Real *direct;
};

void find_coarse_entry(const FineRows &a, const WeightRows &weights, const Step &step, Real *out) {
    const int to = step[weights.fine.axis];
    const Step across = with(step, weights.fine.axis, 0);
    const Path first(a, weights, across, to == 0 ? -1 : to, to);
    if (first.is_zero()) {
        return;
    }
    if (to != 0) {
        fill_row(weights.row.size(0), out,
                 [&](auto kind, HYPRE_Int i) { return first.at<decltype(kind)>(i); });
        return;
    }
    const Path second(a, weights, across, 1, 0);
    const Real *own = a(0, across);
    fill_row(weights.row.size(0), out, [&](auto kind, HYPRE_Int i) {
        using B = decltype(kind);
        return B::load(own + i) + first.at<B>(i) + second.at<B>(i);
    });
}

} // namespace

void find_weights(const FineBox &fine, const Region &odd_cells) {
    Step steps[3][9];
    int counts[3] = {};
    for_each_entry(fine.stencil, [&](const Step &step, int /*entry*/) {
        const int side = step[fine.axis] + 1;
        steps[side][counts[side]++] = step;
    });
    sum_over_planes(odd_cells, [&](const Region &part) {
        FineRows a(fine);
        Real sums[3][max_length];
        for_each_short_row(part, [&](const Region &row) {
            a.move_to(row, true);
            for (int side = 0; side < 3; ++side) {
                const Real *terms[9];
                const int count = counts[side];
                std::transform(steps[side], steps[side] + count, terms,
                               [&](const Step &step) { return a(1, step); });
                fill_row(row.size(0), sums[side], [&](auto kind, HYPRE_Int i) {
                    decltype(kind) sum{};
                    for (int term = 0; term < count; ++term) {
                        sum = sum + kind.load(terms[term] + i);
                    }
                    return sum;
                });
            }
            for (const int side : {-1, 1}) {
                const Real *straight = a(1, with({}, fine.axis, side));
                fill_row(row.size(0), (side < 0 ? fine.below : fine.above).at(row),
                         [&](auto kind, HYPRE_Int i) {
                             using B = decltype(kind);
                             const B divisor = B::load(sums[1] + i);
                             const B weight = (B{} - B::load(sums[side + 1] + i)) /
                                              divisor.where(divisor, B::all(1));
                             return weight.where(divisor, {}).where(B::load(straight + i), {});
                         });
            }
        });
        return Real(0);
    });
}

void find_galerkin_operator(const FineBox &fine, const Region &cells, const Stencil &stencil,
                            int stored, const Coefficients<Real> &coarse) {
    sum_over_planes(cells, [&](const Region &part) {
        FineRows a(fine);
        for_each_short_row(part, [&](const Region &row) {
            a.move_to(row, false);
            for_each_entry(stencil, [&](const Step &step, int entry) {
                if (entry < stored) {
                    find_coarse_entry(a, {fine, row}, step, coarse.of(entry).at(row));
                }
            });
        });
        return Real(0);
    });
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Between the caller's vectors and the given level's arrays.
#include "ep/compact/backends/simd/backend.hpp"
#include "ep/compact/levels/stencil.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep::compact {
namespace {

// Adds up `work(box, some rows of one plane, view)`, where `view(a vector)` gives that box of it.
template <class Work>
auto sum_over_own_rows(const CallerBoxes &boxes, const Work &work) {
    const auto on_box = [&](size_t box) {
        return sum_over_planes(
            boxes[box].cells, [&](const Region &rows) __attribute__((flatten)) {
                return work(box, rows, [&](const Vector &vector) {
                    return boxes.shifted(vector[boxes[box].number]);
                });
            });
    };
    decltype(on_box(0)) total = 0;
    for (size_t box = 0; box < boxes.size(); ++box) {
        total += on_box(box);
    }
    return total;
}

[[gnu::always_inline]] inline Real squares_of(const Real *values, Int length) {
    LaneSum<Real> sum;
    sum.add(length, [=](Int i) { return values[i] * values[i]; });
    return sum.total();
}

template <class T>
[[gnu::flatten, gnu::noinline]] Squares load_rows(const Finest &finest, size_t box,
                                                  const Region &rows, const View<Real> &residual,
                                                  Real factor) {
    const StoredBox stored = finest.given->storage.boxes[box];
    const RowFactors &factors = finest.factors;
    const Int first = rows.lo[0];
    const Int length = rows.size(0);
    const Int k = rows.lo[2];
    Squares sums;
    for (Int j = rows.lo[1]; j <= rows.hi[1]; ++j) {
        const Real *r = residual.at(first, j, k);
        const Real *weights = factors.is_weighted ? factors.weights[box].at(first, j, k) : nullptr;
        const auto keep = [&](Real squares, const auto &value) {
            sums.coupled += squares;
            if (!(std::sqrt(squares) * factor < most_loaded)) {
                return;
            }
            T *b = finest.given->arrays_of<T>().b;
            T *even = b + stored.at(first, j, k);
            T *odd = b + stored.at(first + 1, j, k);
            weights != nullptr
                ? split_row(length, even, odd,
                            [=](Int i) { return without_tiny<T>(factor * weights[i] * value(i)); })
                : split_row(length, even, odd,
                            [=](Int i) { return without_tiny<T>(factor * value(i)); });
        };
        const Real *row = factors.isolated(box, stored, j, k);
        if (row == nullptr) {
            keep(squares_of(r, length), [=](Int i) { return r[i]; });
            continue;
        }
        const Real *inverse = row + (first - stored.cells.lo[0]);
        const auto coupled = [=](Int i) { return r[i] * Real(inverse[i] == 0); };
        LaneSum<Real> of[3];
        of[0].add(length, [=](Int i) { return coupled(i) * r[i]; });
        of[1].add(length, [=](Int i) { return (r[i] - coupled(i)) * r[i]; });
        of[2].add(length, [=](Int i) { return r[i] * std::abs(inverse[i]) * r[i]; });
        keep(of[0].total(), coupled);
        sums.isolated += of[1].total();
        sums.isolated_over_diagonal += of[2].total();
    }
    return sums;
}

} // namespace

template <class T>
Squares SimdOperators<T>::load(const Vector &r, double factor) {
    return sum_over_own_rows(finest_.boxes, [&](size_t box, const Region &rows, const auto &view) {
        return load_rows<T>(finest_, box, rows, view(r), static_cast<Real>(factor));
    });
}

// A part at a time, which then need not leave the cache.
template <class T>
Squares SimdOperators<T>::load_residual(System &system, const Vector &guess, bool keeps,
                                        double factor) {
    const CallerBoxes &boxes = finest_.boxes;
    const Vector *r = keeps ? &system.r() : nullptr;
    return sum_over_own_rows(boxes, [&](size_t box, const Region &rows, const auto & /*view*/) {
        constexpr Int most_cells = 1024;
        alignas(cache_line) Real room[most_cells];
        const Int number = boxes[box].number;
        const Int height = std::max<Int>(most_cells / rows.size(0), 1);
        Squares sums;
        for (Int j = rows.lo[1]; j <= rows.hi[1]; j += height) {
            for (Int i = rows.lo[0]; i <= rows.hi[0]; i += most_cells) {
                const Region part = rows.with(0, i, i + most_cells - 1)
                                        .with(1, j, j + height - 1)
                                        .intersection(rows);
                const Region given = part.moved(boxes.origin);
                const View<Real> out = r != nullptr ? (*r)[number] : packed_view(room, given);
                system.residual(guess, number, given, out);
                sums +=
                    load_rows<T>(finest_, box, part, boxes.shifted(out), static_cast<Real>(factor));
            }
        }
        return sums;
    });
}

template <class T>
void SimdOperators<T>::store(const T *values, device::Scalar<double> given, bool adds,
                             const Vector &x) {
    const auto factor = static_cast<Real>(given());
    if (adds && factor == 0) {
        return;
    }
    sum_over_own_rows(finest_.boxes, [&](size_t box, const Region &rows, const auto &view) {
        const StoredBox &stored = finest_.given->storage.boxes[box];
        const View<Real> out = view(x);
        const auto [first, length, k] = std::tuple(rows.lo[0], rows.size(0), rows.lo[2]);
        for (Int j = rows.lo[1]; j <= rows.hi[1]; ++j) {
            const T *even = values + stored.at(first, j, k);
            const T *odd = values + stored.at(first + 1, j, k);
            Real *row = out.at(first, j, k);
            if (adds) {
                join_row(length, even, odd, [=](Int i, Real value) { row[i] += factor * value; });
            } else if (factor != 0) {
                join_row(length, even, odd, [=](Int i, Real value) { row[i] = factor * value; });
            } else {
                std::fill_n(row, length, Real(0));
            }
        }
        return 0;
    });
}

template class SimdOperators<float>;
template class SimdOperators<double>;

void SimdBackend::solve_isolated(const Vector &r, const Vector &x) {
    sum_over_own_rows(finest.boxes, [&](size_t box, const Region &rows, const auto &view) {
        Int j = rows.lo[1];
        for_each_row(
            rows,
            [&](Int length, const Real *r_row, Real *x_row) {
                if (const Real *inverse = finest.factors.isolated(
                        box, finest.given->storage.boxes[box], j++, rows.lo[2])) {
                    HYPRE_EP_SIMD
                    for (Int i = 0; i < length; ++i) {
                        x_row[i] += inverse[i] * r_row[i];
                    }
                }
            },
            view(r), view(x));
        return 0;
    });
}

double SimdBackend::squares(const Vector &x) {
    return sum_over_own_rows(finest.boxes, [&](size_t /*box*/, const Region &rows,
                                               const auto &view) {
        double sum = 0;
        for_each_row(
            rows, [&](Int length, const Real *row) { sum += squares_of(row, length); }, view(x));
        return sum;
    });
}

bool SimdBackend::is_zero(const Vector &x) {
    const CallerBoxes &boxes = finest.boxes;
    std::atomic<bool> has_others{false};
    for (size_t box = 0; box < boxes.size(); ++box) {
        // The ghosts of an axis that has no neighbours may never have been touched.
        Region near = boxes[box].cells.grown(1).intersection(
            x.stored[boxes[box].number].moved(boxes.origin, -1));
        for (int axis = 0; axis < 3; ++axis) {
            near = finest.given->layout.bounds.size(axis) > 1 ? near : near.with(axis, 0, 0);
        }
        sum_over_planes(near, [&](const Region &rows) {
            int64_t others = 0;
            const auto look = [&](Int length, const Real *row) {
#pragma omp simd reduction(| : others)
                for (Int i = 0; i < length; ++i) {
                    others |= row[i] != 0 ? int64_t{1} : 0;
                }
            };
            if (!has_others.load(std::memory_order_relaxed)) {
                for_each_row(rows, look, boxes.shifted(x[boxes[box].number]));
            }
            if (others != 0) {
                has_others.store(true, std::memory_order_relaxed);
            }
            return 0;
        });
    }
    return !has_others;
}

} // namespace hypre_ep::compact

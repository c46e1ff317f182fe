// SPDX-License-Identifier: Apache-2.0 OR MIT
// Each pass over a level reads its arrays from memory once.
#include "ep/compact/backends/arithmetic.hpp"
#include "ep/compact/backends/simd/backend.hpp"
#include "ep/compact/backends/simd/wavefront.hpp"

namespace hypre_ep::compact {
namespace {

template <class T, Sweep Kind, int Axes>
[[gnu::noinline]] void relax_rows(const Level &level, size_t number, const Region &rows,
                                  Colour colour) {
    const ArraysOf<T> arrays = level.arrays_of<T>();
    const StoredBox box = level.storage.boxes[number];
    const auto sweep = [](const auto cells, Int length) __attribute__((always_inline)) {
        fill_row(
            length, cells.x, [=](auto kind, Int i) __attribute__((always_inline)) {
                return swept_block<Kind, decltype(kind)>(cells, i);
            });
    };
    const Run run = box.run(rows, colour);
    if (const EqualFaces &faces = level.equal_faces[number]; faces.exist) {
        sweep(EqualNeighbours<Axes, T>(arrays, box, run, faces.along), run.length);
    } else if (box.to_shared == nullptr) {
        sweep(Neighbours<Axes, T>(arrays, box, run), run.length);
    } else {
        box.for_each_half_row(
            rows.with(0, box.stored.lo[0], box.stored.hi[0]),
            colour, [&](const HalfRow &half) __attribute__((always_inline)) {
                sweep(Neighbours<Axes, T>(arrays, box, half), half.length);
            });
    }
}

// A half sweep.
template <class T>
void sweep_rows(const Level &level, size_t box, const Region &rows, Colour colour, Sweep sweep) {
    with_axes(level.storage.boxes[box], [&](auto axes) {
        with_sweep(sweep, [&](auto kind) {
            relax_rows<T, decltype(kind)::value, decltype(axes)::value>(level, box, rows, colour);
        });
    });
}

// A Gauss-Seidel sweep of the black cells comes before the first of these two, and after the
// second. It leaves them no residual and overwrites their correction, so only the red cells need
// work.

// For the aggregates that end in `rows`.
template <class T>
[[gnu::flatten]] void restrict_residual(const Level &level, size_t box, const Region &rows) {
    const StoredBox stored = level.storage.boxes[box];
    const ArraysOf<T> arrays = level.arrays_of<T>();
    const EqualFaces faces = level.equal_faces[box];
    const int last_colour = level.last_colour_to_transfer();
    const auto add_by = [&](const auto &neighbours_of) {
        sum_aggregates<T>(level, box, rows, [&](const HalfRow &half, T *sums) {
            if (half.colour <= last_colour) {
                add_residual(neighbours_of(half), half.length, sums);
            }
        });
    };
    with_axes(stored, [&](auto axes) {
        constexpr int count = decltype(axes)::value;
        if (faces.exist) {
            add_by([&](const HalfRow &half) {
                return EqualNeighbours<count, T>(arrays, stored, half, faces.along);
            });
        } else {
            add_by([&](const HalfRow &half) { return Neighbours<count, T>(arrays, stored, half); });
        }
    });
}

template <class T>
[[gnu::flatten]] void correct_rows(const Level &level, size_t box, const Region &rows) {
    const StoredBox stored = level.storage.boxes[box];
    const AddCorrection<T> add(level, box);
    for (int colour = red; colour <= level.last_colour_to_transfer(); ++colour) {
        stored.for_each_half_row(rows, colour, [&](const HalfRow &half) { add(stored, half); });
    }
}

// Calls `stage(number, box, rows)` for the whole level.
template <class T, class Stage>
void run_stages(Level &level, T *x, const Stage &stage) {
    const Array<StoredBox> &boxes = level.storage.boxes;
    if (level.layout.has_deep_ghosts) {
        for (size_t box = 0; box < boxes.size(); ++box) {
            run_pass<stages>(boxes[box], [&](int s, const Region &rows) { stage(s, box, rows); });
        }
        return;
    }
    for (int s = 0; s < stages; ++s) {
        level.exchange_before(s, x);
        for (size_t box = 0; box < boxes.size(); ++box) {
            sum_over_planes(boxes[box].cells, [&](const Region &rows) {
                stage(s, box, rows);
                return 0;
            });
        }
    }
}

// Sums over a level's own rows, which the stages of a pass may reach in any order.
class RowSums {
public:
    RowSums(const Level &level, Array<float> &sums) : boxes_(level.storage.boxes), sums_(sums) {
        size_t rows = 0;
        for (const StoredBox &box : boxes_) {
            first_.push_back(rows);
            rows += static_cast<size_t>(box.cells.size(1)) * box.cells.size(2);
        }
        sums.resize(rows);
    }

    // `sum_of(the box, a half row)` is called for the own cells among `rows`.
    template <class SumOf>
    [[gnu::flatten]] void set(size_t box, const Region &rows, const SumOf &sum_of) const {
        const StoredBox stored = boxes_[box];
        const Region &cells = stored.cells;
        float *sums = sums_.data() + first_[box];
        stored.for_each_half_row(rows.intersection(cells), [&](const HalfRow &half) {
            float &row =
                sums[half.j - cells.lo[1] + ptrdiff_t{cells.size(1)} * (half.k - cells.lo[2])];
            const float sum = sum_of(stored, half);
            row = half.i == cells.lo[0] ? sum : row + sum;
        });
    }

    double total() const {
        LaneSum<double> sum;
        sum.add(static_cast<Int>(sums_.size()), [&](Int row) { return sums_.data()[row]; });
        return sum.total();
    }

private:
    const Array<StoredBox> &boxes_;
    const Array<float> &sums_;
    Array<size_t> first_;
};

} // namespace

template <class T>
T *SimdOperators<T>::descend(Level &level, bool from_zero) {
    const Phase phase("Smoothing and restriction");
    T *x = level.arrays_of<T>().x;
    // Across an odd period, a cell is read before its colour has had a sweep.
    if (from_zero && level.layout.has_odd_period()) {
        level.storage.clear(x);
    }
    run_stages(level, x, [&](int stage, size_t box, const Region &rows) {
        if (stage + 1 < stages && (from_zero || stage > 0)) {
            sweep_rows<T>(level, box, rows, colour_of(stage), sweep_of(stage, from_zero));
        } else if (stage > 0 && level.aggregates != nullptr) {
            restrict_residual<T>(level, box, rows);
        }
    });
    for (size_t box = 0; level.split_cells != nullptr && box < level.storage.boxes.size(); ++box) {
        const SplitResidual<T> split(level, box);
        Tiles(split.count, split.count).run([&](Int first, Int last) {
            const SplitResidual<T> own = split;
            for (auto index = static_cast<int>(first); index < last; ++index) {
                own(index);
            }
        });
    }
    return x;
}

template <class T>
void SimdOperators<T>::ascend(Level &level, bool sums) {
    const Phase phase("Interpolation and smoothing");
    const ArraysOf<T> arrays = level.arrays_of<T>();
    const auto smooth = [&](int stage, size_t box, const Region &rows) {
        if (stage > 0) {
            sweep_rows<T>(level, box, rows, colour_of(stage), sweep_of(stage - 1, false));
        } else if (level.aggregates != nullptr) {
            correct_rows<T>(level, box, rows);
        }
    };
    if (!sums) {
        run_stages(level, arrays.x, smooth);
        return;
    }
    const RowSums row_sums(level, row_sums_);
    run_stages(level, arrays.x, [&](int stage, size_t box, const Region &rows) {
        smooth(stage, box, rows);
        if (stage + 1 == stages) {
            row_sums.set(box, rows, [&](const StoredBox & /*box*/, const HalfRow &half) {
                return dot_of(arrays.b + half.start, arrays.x + half.start, half.length);
            });
        }
    });
    scalars_.r_dot_z += row_sums.total();
}

template class SimdOperators<float>;
template class SimdOperators<double>;

void SimdBackend::update_direction() {
    const Level &level = *finest.first;
    const Arrays &arrays = level.arrays;
    const RowSums sums(level, row_sums_);
    for (size_t box = 0; box < level.storage.boxes.size(); ++box) {
        const StoredBox &stored = level.storage.boxes[box];
        run_pass<2>(stored, [&](int stage, const Region &rows) {
            if (stage == 0) {
                for (const Colour colour : {red, black}) {
                    new_direction(arrays, stored.run(rows, colour), scalars.beta);
                }
            } else {
                sums.set(box, rows, [&](const StoredBox &own, const HalfRow &half) {
                    return multiply(arrays, own, half);
                });
            }
        });
    }
    scalars.p_dot_q += sums.total();
}

void SimdBackend::update_residual() {
    const Level &level = *finest.first;
    for (const StoredBox &box : level.storage.boxes) {
        scalars.r_dot_r += sum_over_planes(
            box.cells, [&](const Region &rows) __attribute__((flatten)) {
                double sum = 0;
                const auto update = [&](const Run &run) {
                    sum += new_residual(level.arrays, run, scalars.alpha, scalars.growth,
                                        finest.factors.is_weighted);
                };
                if (box.stored.size(0) == box.cells.size(0)) { // only zeros lie between the rows
                    update(box.run(rows, red));
                    update(box.run(rows, black));
                } else {
                    box.for_each_half_row(rows, update);
                }
                return sum;
            });
    }
}

Owned<Backend> make_simd_backend(const Finest &finest) {
    return make<SimdBackend>(finest);
}

} // namespace hypre_ep::compact

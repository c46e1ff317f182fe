// SPDX-License-Identifier: Apache-2.0 OR MIT
// The definition of every operation, a cell at a time. Only tests run it.
#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {
namespace {

struct Cell {
    const StoredBox &box;
    size_t number; // of the box
    Int i, j, k;

    ptrdiff_t at() const { return box.at(i, j, k); }
};

template <class Visit>
void for_each_cell(const Level &level, const Visit &visit) {
    for (size_t number = 0; number < level.storage.boxes.size(); ++number) {
        const StoredBox &box = level.storage.boxes[number];
        for_each_ijk(box.cells, [&](Int i, Int j, Int k) { visit(Cell{box, number, i, j, k}); });
    }
}

// The sum of face times `value(neighbour's place)`.
template <class ValueAt>
auto over_neighbours(const Level &level, const Cell &cell, const ValueAt &value) {
    decltype(value(0)) sum = 0;
    for (int axis = 0; axis < (cell.box.is_flat() ? 2 : 3); ++axis) {
        const auto beside = [&](Int step) {
            return cell.box.at(cell.i + (axis == 0 ? step : 0), cell.j + (axis == 1 ? step : 0),
                               cell.k + (axis == 2 ? step : 0));
        };
        sum += level.arrays.face[axis][cell.at()] * value(beside(-1));
        sum += level.arrays.face[axis][beside(1)] * value(beside(1));
    }
    return sum;
}

// b + sum of face x(neighbour)
template <class T>
T pull(const Level &level, const Cell &cell) {
    const ArraysOf<T> arrays = level.arrays_of<T>();
    return arrays.b[cell.at()] +
           over_neighbours(level, cell, [&](ptrdiff_t at) { return arrays.x[at]; });
}

template <class T>
T residual_of(const Level &level, const Cell &cell) {
    return pull<T>(level, cell) -
           level.arrays_of<T>().x[cell.at()] / std::abs(level.arrays.inverse[cell.at()]);
}

template <class Work>
void for_each_place(int count, const Work &work) {
    for (int index = 0; index < count; ++index) {
        work(index);
    }
}

// Six half sweeps. The first and the last are Gauss-Seidel, and the others SOR.
template <class T>
void smooth(Level &level, int first_colour, int first_half = 0) {
    T *x = level.arrays_of<T>().x;
    for (int half = first_half; half < 6; ++half) {
        level.ghosts.run(x, x);
        const float weight = half == 0 || half == 5 ? 1 : 1.22F;
        for_each_cell(level, [&](const Cell &cell) {
            if (((cell.i + cell.j + cell.k + half) & 1) == first_colour) {
                x[cell.at()] +=
                    weight * (std::abs(level.arrays.inverse[cell.at()]) * pull<T>(level, cell) -
                              x[cell.at()]);
            }
        });
    }
}

// Calls `visit(cell, its aggregate's value)` for the cells of each block's first aggregate.
template <class T, class Visit>
void for_each_child(const Level &level, const Visit &visit) {
    const int(&shift)[3] = level.aggregates->coarsening.shift;
    for_each_cell(level, [&](const Cell &cell) {
        const StoredBox &parents = level.aggregates->storage.boxes[cell.number];
        if (level.arrays.inverse[cell.at()] > 0) {
            visit(cell, level.aggregates->values<T>()[parents.at(
                            cell.i >> shift[0], cell.j >> shift[1], cell.k >> shift[2])]);
        }
    });
}

Real &value(const Finest &finest, const Vector &vector, const Cell &cell) {
    return *finest.boxes.shifted(vector[finest.boxes[cell.number].number])
                .at(cell.i, cell.j, cell.k);
}

Real isolated_inverse(const Finest &finest, const Cell &cell) {
    const Real *row = finest.factors.isolated(cell.number, cell.box, cell.j, cell.k);
    return row != nullptr ? row[cell.i - cell.box.cells.lo[0]] : 0;
}

template <class T>
class ReferenceOperators final : public Operators<T> {
public:
    explicit ReferenceOperators(Backend &backend)
        : finest_(backend.finest), scalars_(backend.scalars) {}

    T *descend(Level &level, bool from_zero) override {
        const ArraysOf<T> arrays = level.arrays_of<T>();
        if (from_zero) {
            level.storage.clear(arrays.x);
        }
        smooth<T>(level, 0, from_zero ? 0 : 1);
        if (level.aggregates != nullptr) {
            level.ghosts.run(arrays.x, arrays.x);
            level.aggregates->storage.clear(level.aggregates->values<T>());
            for_each_child<T>(
                level, [&](const Cell &cell, T &sum) { sum += residual_of<T>(level, cell); });
        }
        if (const SplitCells *split = level.split_cells.get(); split != nullptr) {
            for (size_t box = 0, at = 0; box < split->ends.size(); ++box) {
                for (; at < static_cast<size_t>(split->ends[box]); ++at) {
                    const auto [i, j, k] = split->cells.data()[at];
                    split->residuals.data<T>()[at] =
                        residual_of<T>(level, {level.storage.boxes[box], box, i, j, k});
                }
            }
        }
        return arrays.x;
    }

    void ascend(Level &level, bool sums) override {
        const ArraysOf<T> arrays = level.arrays_of<T>();
        if (level.aggregates != nullptr) {
            for_each_child<T>(level, [&](const Cell &cell, T value) {
                arrays.x[cell.at()] += level.aggregates->weight * value;
            });
        }
        smooth<T>(level, 1);
        if (sums) {
            for_each_cell(level, [&](const Cell &cell) {
                scalars_.r_dot_z += double{arrays.b[cell.at()]} * arrays.x[cell.at()];
            });
        }
    }

    void relax(const GraphArrays<T> &arrays, const Group &group, float weight,
               bool /*from_zero*/) override {
        for_each_place(group.end - group.first, RelaxNode<T>{arrays, group.first, weight});
    }
    void find_residual(const GraphArrays<T> &arrays, int end) override {
        for_each_place(end, RelaxNode<T>{arrays, 0, 0});
    }
    void interpolate(const Interpolate<T> &values) override {
        for_each_place(values.count, values);
    }
    void solve_bottom(const GraphLevel &level) override {
        for_each_place(level.own_places, SolveBottomNode<T>(level));
    }

    Squares load(const Vector &r, double factor) override {
        const RowFactors &factors = finest_.factors;
        Squares sums;
        for_each_cell(*finest_.given, [&](const Cell &cell) {
            const Real weight =
                factors.is_weighted ? *factors.weights[cell.number].at(cell.i, cell.j, cell.k) : 1;
            const Real kept = sums.add(value(finest_, r, cell), isolated_inverse(finest_, cell));
            finest_.given->arrays_of<T>().b[cell.at()] =
                in_range<T>(static_cast<Real>(factor) * kept, weight);
        });
        return sums;
    }

    Squares load_residual(System &system, const Vector &guess, bool /*keeps*/,
                          double factor) override {
        for_each_box(guess.boxes, [&](Int box, const Region &cells) {
            for (Int k = cells.lo[2]; k <= cells.hi[2]; ++k) {
                system.residual(guess, box, cells.plane(k), system.r()[box]);
            }
        });
        return load(system.r(), factor);
    }

    void store(const T *values, device::Scalar<double> factor, bool adds,
               const Vector &x) override {
        for_each_cell(*finest_.given, [&](const Cell &cell) {
            value(finest_, x, cell) =
                (adds ? value(finest_, x, cell) : 0) +
                static_cast<Real>(factor()) * static_cast<Real>(values[cell.at()]);
        });
    }

private:
    const Finest &finest_;
    Scalars &scalars_;
};

class ReferenceBackend final : public Backend {
public:
    using Backend::Backend;

    Operators<float> &on_floats() override { return floats_; }
    Operators<double> &on_doubles() override { return doubles_; }

    void update_direction() override {
        Level &level = *finest.first;
        const Arrays &arrays = level.arrays;
        float *p = arrays.direction;
        for_each_cell(level, [&](const Cell &cell) {
            p[cell.at()] = arrays.x[cell.at()] + scalars.beta * p[cell.at()];
        });
        level.ghosts.run(p, p);
        for_each_cell(level, [&](const Cell &cell) {
            const float own = p[cell.at()];
            const float q = arrays.excess[cell.at()] * own +
                            over_neighbours(level, cell, [&](ptrdiff_t at) { return own - p[at]; });
            arrays.x[cell.at()] = q;
            scalars.p_dot_q += double{own} * q;
        });
    }

    void update_residual() override {
        const Arrays &arrays = finest.first->arrays;
        for_each_cell(*finest.first, [&](const Cell &cell) {
            float &r = arrays.b[cell.at()];
            r = scalars.growth * (r - scalars.alpha * arrays.x[cell.at()]);
            const double plain = finest.factors.is_weighted ? r * arrays.unweight[cell.at()] : r;
            scalars.r_dot_r += plain * plain;
        });
    }

    void solve_isolated(const Vector &r, const Vector &x) override {
        for_each_cell(*finest.given, [&](const Cell &cell) {
            value(finest, x, cell) += isolated_inverse(finest, cell) * value(finest, r, cell);
        });
    }

    double squares(const Vector &x) override {
        double sum = 0;
        for_each_cell(*finest.given, [&](const Cell &cell) {
            sum += value(finest, x, cell) * value(finest, x, cell);
        });
        return sum;
    }

private:
    ReferenceOperators<float> floats_{*this};
    ReferenceOperators<double> doubles_{*this};
};

} // namespace

Owned<Backend> make_reference_backend(const Finest &finest) {
    return make<ReferenceBackend>(finest);
}

} // namespace hypre_ep::compact

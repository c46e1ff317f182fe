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
float over_neighbours(const Level &level, const Cell &cell, const ValueAt &value) {
    float sum = 0;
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
float pull(const Level &level, const Cell &cell) {
    return level.arrays.b[cell.at()] +
           over_neighbours(level, cell, [&](ptrdiff_t at) { return level.arrays.x[at]; });
}

float residual_of(const Level &level, const Cell &cell) {
    return pull(level, cell) -
           level.arrays.x[cell.at()] / std::abs(level.arrays.inverse[cell.at()]);
}

template <class Work>
void for_each_place(int count, const Work &work) {
    for (int index = 0; index < count; ++index) {
        work(index);
    }
}

// Six half sweeps. The first and the last are Gauss-Seidel, and the others SOR.
void smooth(Level &level, int first_colour, int first_half = 0) {
    float *x = level.arrays.x;
    for (int half = first_half; half < 6; ++half) {
        level.ghosts.run(x, x);
        const float weight = half == 0 || half == 5 ? 1 : 1.22F;
        for_each_cell(level, [&](const Cell &cell) {
            if (((cell.i + cell.j + cell.k + half) & 1) == first_colour) {
                x[cell.at()] +=
                    weight *
                    (std::abs(level.arrays.inverse[cell.at()]) * pull(level, cell) - x[cell.at()]);
            }
        });
    }
}

// Calls `visit(cell, its aggregate's value)` for the cells of each block's first aggregate.
template <class Visit>
void for_each_child(const Level &level, const Visit &visit) {
    const int(&shift)[3] = level.aggregates->coarsening.shift;
    for_each_cell(level, [&](const Cell &cell) {
        const StoredBox &parents = level.aggregates->storage.boxes[cell.number];
        if (level.arrays.inverse[cell.at()] > 0) {
            visit(cell, level.aggregates->values()[parents.at(
                            cell.i >> shift[0], cell.j >> shift[1], cell.k >> shift[2])]);
        }
    });
}

class ReferenceBackend final : public Backend {
public:
    using Backend::Backend;

    float *descend(Level &level, bool from_zero) override {
        const Arrays &arrays = level.arrays;
        if (from_zero) {
            level.storage.clear(arrays.x);
        }
        smooth(level, 0, from_zero ? 0 : 1);
        if (level.aggregates != nullptr) {
            level.ghosts.run(arrays.x, arrays.x);
            level.aggregates->storage.clear(level.aggregates->values());
            for_each_child(level,
                           [&](const Cell &cell, float &sum) { sum += residual_of(level, cell); });
        }
        if (const SplitCells *split = level.split_cells.get(); split != nullptr) {
            for (size_t box = 0, at = 0; box < split->ends.size(); ++box) {
                for (; at < static_cast<size_t>(split->ends[box]); ++at) {
                    const auto [i, j, k] = split->cells.data()[at];
                    split->residuals.data()[at] =
                        residual_of(level, {level.storage.boxes[box], box, i, j, k});
                }
            }
        }
        return arrays.x;
    }

    void ascend(Level &level) override {
        const Arrays &arrays = level.arrays;
        if (level.aggregates != nullptr) {
            for_each_child(level, [&](const Cell &cell, float value) {
                arrays.x[cell.at()] += level.aggregates->weight * value;
            });
        }
        smooth(level, 1);
        if (&level == finest_.first) {
            for_each_cell(level, [&](const Cell &cell) {
                scalars.r_dot_z += double{arrays.b[cell.at()]} * arrays.x[cell.at()];
            });
        }
    }

    void relax(const GraphArrays &arrays, const Group &group, float weight,
               bool /*from_zero*/) override {
        for_each_place(group.end - group.first, RelaxNode{arrays, group.first, weight});
    }
    void find_residual(const GraphArrays &arrays, int end) override {
        for_each_place(end, RelaxNode{arrays, 0, 0});
    }
    void interpolate(const Interpolate &values) override { for_each_place(values.count, values); }
    void solve_bottom(const GraphLevel &level) override {
        for_each_place(level.own_places, SolveBottomNode(level));
    }

    void update_direction() override {
        Level &level = *finest_.first;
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
        const Arrays &arrays = finest_.first->arrays;
        for_each_cell(*finest_.first, [&](const Cell &cell) {
            float &r = arrays.b[cell.at()];
            r = scalars.growth * (r - scalars.alpha * arrays.x[cell.at()]);
            const double plain = finest_.factors.is_weighted ? r * arrays.unweight[cell.at()] : r;
            scalars.r_dot_r += plain * plain;
        });
    }

    Squares load(const Vector &r, double factor) override {
        const RowFactors &factors = finest_.factors;
        Squares sums;
        for_each_cell(*finest_.given, [&](const Cell &cell) {
            const Real weight =
                factors.is_weighted ? *factors.weights[cell.number].at(cell.i, cell.j, cell.k) : 1;
            const Real kept = sums.add(value(r, cell), isolated_inverse(cell));
            finest_.given->arrays.b[cell.at()] =
                static_cast<float>(in_range(static_cast<Real>(factor) * kept, weight));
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

    void store(const float *values, device::Scalar<double> factor, bool adds,
               const Vector &x) override {
        for_each_cell(*finest_.given, [&](const Cell &cell) {
            value(x, cell) =
                (adds ? value(x, cell) : 0) + static_cast<Real>(factor()) * values[cell.at()];
        });
    }

    void solve_isolated(const Vector &r, const Vector &x) override {
        for_each_cell(*finest_.given, [&](const Cell &cell) {
            value(x, cell) += isolated_inverse(cell) * value(r, cell);
        });
    }

    double squares(const Vector &x) override {
        double sum = 0;
        for_each_cell(*finest_.given,
                      [&](const Cell &cell) { sum += value(x, cell) * value(x, cell); });
        return sum;
    }

private:
    Real &value(const Vector &vector, const Cell &cell) const {
        return *finest_.boxes.shifted(vector[finest_.boxes[cell.number].number])
                    .at(cell.i, cell.j, cell.k);
    }

    Real isolated_inverse(const Cell &cell) const {
        const Real *row = finest_.factors.isolated(cell.number, cell.box, cell.j, cell.k);
        return row != nullptr ? row[cell.i - cell.box.cells.lo[0]] : 0;
    }
};

} // namespace

Owned<Backend> make_reference_backend(const Finest &finest) {
    return make<ReferenceBackend>(finest);
}

} // namespace hypre_ep::compact

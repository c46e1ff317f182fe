// SPDX-License-Identifier: Apache-2.0 OR MIT
// The Krylov loop's kernels, and those between the caller's vectors and the given level.
#include "ep/compact/backends/arithmetic.hpp"
#include "ep/compact/backends/device/backend.hpp"
#include "ep/compact/levels/rows.hpp"

namespace hypre_ep::compact {
namespace {

using device::Cell;
using device::Nothing;

struct FindStep {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(int /*index*/) const {
        state->scalars.r_dot_z += state->b_dot_x;
        state->b_dot_x = 0;
        is_alpha ? state->scalars.find_alpha() : state->scalars.find_beta();
    }

    DeviceState *state;
    bool is_alpha;
};

struct NewDirection {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const StoredBox & /*box*/, const HalfRow &cell) const {
        new_direction(arrays, cell, scalars->beta);
    }

    Arrays arrays;
    const Scalars *scalars;
};

struct Multiply {
    using Result = double;

    HYPRE_EP_KERNEL double operator()(const StoredBox &box, const HalfRow &cell) const {
        return multiply(arrays, box, cell);
    }

    Arrays arrays;
};

struct NewResidual {
    using Result = double;

    HYPRE_EP_KERNEL double operator()(const StoredBox & /*box*/, const HalfRow &cell) const {
        return new_residual(arrays, cell, scalars->alpha, scalars->growth, is_weighted);
    }

    Arrays arrays;
    const Scalars *scalars;
    bool is_weighted;
};

template <class T>
struct Load {
    using Result = Squares;

    HYPRE_EP_KERNEL Squares operator()(const Cell &cell) const {
        Squares sums;
        const Real kept = sums.add(cell.of(r), isolated.data != nullptr ? cell.of(isolated) : 0);
        const Real weight = weights.data != nullptr ? cell.of(weights) : 1;
        b[box.at(cell.i, cell.j, cell.k)] = in_range<T>(factor * kept, weight);
        return sums;
    }

    View<Real> r;
    View<Real> weights;
    View<Real> isolated;
    StoredBox box;
    T *b;
    Real factor;
};

template <class T>
struct Store {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        const auto times = static_cast<Real>(factor());
        const Real value =
            times != 0 ? times * static_cast<Real>(values[box.at(cell.i, cell.j, cell.k)]) : 0;
        cell.of(x) = adds ? cell.of(x) + value : value;
    }

    StoredBox box;
    const T *values;
    device::Scalar<double> factor;
    bool adds;
    View<Real> x;
};

struct SolveIsolated {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        cell.of(x) += cell.of(inverse) * cell.of(r);
    }

    View<Real> inverse;
    View<Real> r;
    View<Real> x;
};

struct Square {
    using Result = double;

    HYPRE_EP_KERNEL double operator()(const Cell &cell) const { return cell.of(x) * cell.of(x); }

    View<Real> x;
};

// Calls `body_of(box, view)`, where `view(a vector)` gives its box.
template <class BodyOf, class Total>
void for_each_own_cell(const CallerBoxes &boxes, const BodyOf &body_of, Total total) {
    Array<BoxPart> parts;
    for (size_t box = 0; box < boxes.size(); ++box) {
        parts.push_back({static_cast<Int>(box), boxes[box].cells});
    }
    device::for_each_cell(
        parts,
        [&](Int box) {
            return body_of(box, [&](const Vector &vector) {
                return boxes.shifted(vector[boxes[box].number]);
            });
        },
        total);
}

} // namespace

bool DeviceBackend::queue_find_beta() {
    device::for_each_index(1, FindStep{state_.data(), false});
    return true;
}

bool DeviceBackend::queue_find_alpha() {
    device::for_each_index(1, FindStep{state_.data(), true});
    return true;
}

void DeviceBackend::update_direction() {
    const Level &level = *finest.first;
    Scalars *own = &state_.data()->scalars;
    queue_cells(
        level.storage,
        [](const StoredBox &box) { return box.cells.grown(1).intersection(box.stored); },
        [&](size_t /*box*/) {
            return NewDirection{level.arrays, own};
        });
    queue_cells(
        level.storage, own_cells, [&](size_t /*box*/) { return Multiply{level.arrays}; },
        &own->p_dot_q);
}

void DeviceBackend::update_residual() {
    const Level &level = *finest.first;
    Scalars *own = &state_.data()->scalars;
    queue_cells(
        level.storage, own_cells,
        [&](size_t /*box*/) {
            return NewResidual{level.arrays, own, finest.factors.is_weighted};
        },
        &own->r_dot_r);
}

template <class T>
Squares DeviceOperators<T>::load(const Vector &r, double factor) {
    const RowFactors &factors = finest_.factors;
    return device::sum_of<Squares>([&](Squares *total) {
        for_each_own_cell(
            finest_.boxes,
            [&](Int box, const auto &view) {
                return Load<T>{view(r),
                               factors.device_weights[box],
                               factors.device_isolated[box],
                               finest_.given->storage.boxes[box],
                               finest_.given->arrays_of<T>().b,
                               static_cast<Real>(factor)};
            },
            total);
    });
}

template <class T>
Squares DeviceOperators<T>::load_residual(System &system, const Vector &guess, bool /*keeps*/,
                                          double factor) {
    system.residual_on_device(guess);
    return load(system.r(), factor);
}

template <class T>
void DeviceOperators<T>::store(const T *values, device::Scalar<double> factor, bool adds,
                               const Vector &x) {
    for_each_own_cell(
        finest_.boxes,
        [&](Int box, const auto &view) {
            return Store<T>{finest_.given->storage.boxes[box], values, factor, adds, view(x)};
        },
        nullptr);
}

template class DeviceOperators<float>;
template class DeviceOperators<double>;

void DeviceBackend::solve_isolated(const Vector &r, const Vector &x) {
    for_each_own_cell(
        finest.boxes,
        [&](Int box, const auto &view) {
            return SolveIsolated{finest.factors.device_isolated[box], view(r), view(x)};
        },
        nullptr);
}

double DeviceBackend::squares(const Vector &x) {
    return device::sum_of<double>([&](double *total) {
        for_each_own_cell(
            finest.boxes, [&](Int /*box*/, const auto &view) { return Square{view(x)}; }, total);
    });
}

} // namespace hypre_ep::compact

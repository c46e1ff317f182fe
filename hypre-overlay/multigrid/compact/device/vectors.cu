// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/device/vectors.hpp"

#include "ep/kernels/device/step.hpp"
#include "ep/multigrid/compact/finest/vectors.hpp"

namespace hypre_ep::compact {
namespace {

using device::Cell;
using device::Nothing;
using State = DeviceVectors::State;

struct BeginLoad {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(int /*index*/) const {
        *state = {load_factor(r_squared()), 0, 0};
    }

    device::Scalar<Real> r_squared;
    State *state;
};

// With alpha = 0 it only loads.
struct StepAndLoad {
    using Result = Real;

    HYPRE_EP_KERNEL Real operator()(const Cell &cell) const {
        const Real factor = state->factor * (weights.data != nullptr ? cell.of(weights) : 1);
        const Real r = step.take(cell);
        b[box.at(cell.i, cell.j, cell.k)] = static_cast<float>(without_tiny(factor * r));
        return r * r;
    }

    device::Step step;
    View<Real> weights;
    StoredBox box;
    float *b;
    const State *state;
};

struct WeightedDot {
    using Result = Real;

    HYPRE_EP_KERNEL Real operator()(const Cell &cell) const {
        return cell.of(x) * cell.of(weights) * cell.of(y);
    }

    View<Real> weights;
    View<Real> x;
    View<Real> y;
};

struct AddInnerProduct {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(int /*index*/) const {
        *r_dot_z += unscaled_dot(state->b_dot_x, state->factor, scale) + state->isolated_dot;
    }

    const State *state;
    Real scale;
    Real *r_dot_z;
};

struct Store {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        const Real factor = beta();
        Real value = x[box.at(cell.i, cell.j, cell.k)] * (scale / state->factor);
        value += factor != 0 ? factor * cell.of(p) : 0;
        if (isolated.data != nullptr) {
            value += cell.of(isolated) * cell.of(r);
        }
        cell.of(p) = value;
    }

    StoredBox box;
    const float *x;
    const State *state;
    Real scale;
    device::Scalar<Real> beta;
    View<Real> isolated;
    View<Real> r;
    View<Real> p;
};

} // namespace

DeviceVectors::DeviceVectors(const Level &level, const CallerBoxes &boxes,
                             const RowFactors &factors)
    : level_(level), boxes_(boxes), factors_(factors) {
    state_.assign_zeros(1);
}

// Calls `body_of(box, view)`, where `view(a vector)` gives its box.
template <class BodyOf, class Total>
void DeviceVectors::for_each_own_cell(const BodyOf &body_of, Total total) const {
    Array<BoxPart> parts;
    for (size_t box = 0; box < boxes_.size(); ++box) {
        parts.push_back({static_cast<HYPRE_Int>(box), boxes_[box].cells});
    }
    device::for_each_cell(
        parts,
        [&](HYPRE_Int box) {
            return body_of(box, [&](const Vector &vector) {
                return boxes_.shifted(vector[boxes_[box].number]);
            });
        },
        total);
}

void DeviceVectors::sum_isolated(const Vector &r) const {
    if (factors_.device_isolated.exists()) {
        for_each_own_cell(
            [&](HYPRE_Int box, const auto &view) {
                return WeightedDot{factors_.device_isolated[box], view(r), view(r)};
            },
            &state_.data()->isolated_dot);
    }
}

void DeviceVectors::load(const Vector &r, Scalar r_squared) const {
    step_and_load({0}, r, r, r, r, r_squared, nullptr);
}

void DeviceVectors::step_and_load(Scalar alpha, const Vector &p, const Vector &s, const Vector &x,
                                  const Vector &r, Scalar earlier_r_squared, Real *r_dot_r) const {
    device::for_each_index(1, BeginLoad{earlier_r_squared, state_.data()});
    for_each_own_cell(
        [&](HYPRE_Int box, const auto &view) {
            return StepAndLoad{{alpha, view(p), view(s), view(x), view(r)},
                               factors_.device_weights[box],
                               level_.storage.boxes[box],
                               level_.arrays.b,
                               state_.data()};
        },
        r_dot_r);
    sum_isolated(r);
}

void DeviceVectors::inner_product(Real *r_dot_z) const {
    device::for_each_index(1, AddInnerProduct{state_.data(), factors_.scale, r_dot_z});
}

void DeviceVectors::store(const Vector &r, Scalar beta, const Vector &p) const {
    for_each_own_cell(
        [&](HYPRE_Int box, const auto &view) {
            return Store{
                level_.storage.boxes[box],     level_.arrays.x, state_.data(), factors_.scale, beta,
                factors_.device_isolated[box], view(r),         view(p)};
        },
        nullptr);
}

void DeviceVectors::weighted_dot(const Vector &x, const Vector &y, Real *dot) const {
    for_each_own_cell(
        [&](HYPRE_Int box, const auto &view) {
            return WeightedDot{factors_.device_weights[box], view(x), view(y)};
        },
        dot);
}

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// FinestVectors on a device. Nothing waits, and sums are added to places on the device.
#pragma once

#include "ep/device/sum.hpp"
#include "ep/multigrid/compact/finest/conductances.hpp"

namespace hypre_ep::compact {

class DeviceVectors {
public:
    using Scalar = device::Scalar<Real>;

    DeviceVectors(const Level &level, const CallerBoxes &boxes, const RowFactors &factors);

    void load(const Vector &r, Scalar r_squared) const;
    void step_and_load(Scalar alpha, const Vector &p, const Vector &s, const Vector &x,
                       const Vector &r, Scalar earlier_r_squared, Real *r_dot_r) const;
    // Where the cycle must add its <b, x>, after a load.
    float *b_dot_x() const { return &state_.data()->b_dot_x; }
    void inner_product(Real *r_dot_z) const;
    void store(const Vector &r, Scalar beta, const Vector &p) const;
    void weighted_dot(const Vector &x, const Vector &y, Real *dot) const;

    struct State {
        Real factor;
        Real isolated_dot;
        float b_dot_x;
    };

private:
    template <class BodyOf, class Total>
    void for_each_own_cell(const BodyOf &body_of, Total total) const;
    void sum_isolated(const Vector &r) const;

    const Level &level_;
    const CallerBoxes &boxes_;
    const RowFactors &factors_;
    device::Table<State> state_;
};

} // namespace hypre_ep::compact

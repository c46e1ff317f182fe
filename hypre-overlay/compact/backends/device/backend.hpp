// SPDX-License-Identifier: Apache-2.0 OR MIT
// The back end for data on a device. Only the calls that return a sum wait.
#pragma once

#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {

class DeviceBackend final : public Backend {
public:
    explicit DeviceBackend(const Finest &finest) : Backend(finest) { state_.assign_zeros(1); }

    // In passes.cu.
    float *descend(Level &level, bool from_zero) override;
    void ascend(Level &level) override;
    void relax(const GraphArrays &arrays, const Group &group, float weight,
               bool from_zero) override;
    void find_residual(const GraphArrays &arrays, int end) override;
    void interpolate(const Interpolate &values) override;
    void add_to_parents(const Parents &parents, const float *values, float *sums) override;
    void solve_bottom(const GraphLevel &level) override;
    void clear(float *values, int count) override { clear_on_device(values, count); }
    void run_cycle(const Calls &cycle) override;

    // In vectors.cu.
    void update_direction() override;
    void update_residual() override;
    Squares load(const Vector &r, double factor) override;
    Squares load_residual(System &system, const Vector &guess, bool keeps, double factor) override;
    void store(const float *values, device::Scalar<double> factor, bool adds,
               const Vector &x) override;
    void solve_isolated(const Vector &r, const Vector &x) override;
    double squares(const Vector &x) override;
    bool queue_find_beta() override;
    bool queue_find_alpha() override;

    void download_scalars() override {
        State state;
        device::download(state_.data(), sizeof state, &state);
        scalars = state.scalars;
        scalars.r_dot_z += state.b_dot_x;
    }
    void upload_scalars() override {
        const State state{scalars, 0};
        state_.upload(&state, 1);
    }
    device::Scalar<double> step() const override { return {0, &state_.data()->scalars.step}; }

    void run_iteration(const Calls &iteration) override { iteration_.run(iteration); }
    void note_new_levels(const Hierarchy & /*hierarchy*/) override { cycle_.forget(); }
    void note_new_vectors() override { iteration_.forget(); }

    struct State {
        Scalars scalars;
        float b_dot_x = 0; // a part of r_dot_z; the cycle has no registers to spare for a double
    };

private:
    template <class BodyOf, class Total>
    void for_each_own_cell(const BodyOf &body_of, Total total) const;

    device::Table<State> state_;
    device::Program cycle_;
    device::Program iteration_;
};

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The back end for data on a device. Only the calls that return a sum wait.
#pragma once

#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {

struct DeviceState {
    Scalars scalars;
    float b_dot_x = 0; // a part of r_dot_z; the cycle has no registers to spare for a double
};

template <class T>
class DeviceOperators final : public Operators<T> {
public:
    DeviceOperators(const Finest &finest, const device::Table<DeviceState> &state)
        : finest_(finest), state_(state) {}

    // In passes.cu.
    T *descend(Level &level, bool from_zero) override;
    void ascend(Level &level, bool sums) override;
    void relax(const GraphArrays<T> &arrays, const Group &group, float weight,
               bool from_zero) override;
    void find_residual(const GraphArrays<T> &arrays, int end) override;
    void interpolate(const Interpolate<T> &values) override;
    void add_to_parents(const Parents &parents, const T *values, T *sums) override;
    void solve_bottom(const GraphLevel &level) override;
    void clear(T *values, int count) override { clear_on_device(values, count); }
    void run_cycle(const Calls &cycle) override;

    // In vectors.cu.
    Squares load(const Vector &r, double factor) override;
    Squares load_residual(System &system, const Vector &guess, bool keeps, double factor) override;
    void store(const T *values, device::Scalar<double> factor, bool adds, const Vector &x) override;

    void forget_cycle() { cycle_.forget(); }

private:
    const Finest &finest_;
    const device::Table<DeviceState> &state_;
    device::Program cycle_;
};

class DeviceBackend final : public Backend {
public:
    explicit DeviceBackend(const Finest &given) : Backend(given) { state_.assign_zeros(1); }

    Operators<float> &on_floats() override { return floats_; }
    Operators<double> &on_doubles() override { return doubles_; }

    // In vectors.cu.
    void update_direction() override;
    void update_residual() override;
    void solve_isolated(const Vector &r, const Vector &x) override;
    double squares(const Vector &x) override;
    bool queue_find_beta() override;
    bool queue_find_alpha() override;

    void download_scalars() override {
        DeviceState state;
        device::download(state_.data(), sizeof state, &state);
        scalars = state.scalars;
        scalars.r_dot_z += state.b_dot_x;
    }
    void upload_scalars() override {
        const DeviceState state{scalars, 0};
        state_.upload(&state, 1);
    }
    device::Scalar<double> step() const override { return {0, &state_.data()->scalars.step}; }

    void run_iteration(const Calls &iteration) override { iteration_.run(iteration); }
    void note_new_levels(const Hierarchy & /*hierarchy*/) override {
        floats_.forget_cycle();
        doubles_.forget_cycle();
    }
    void note_new_vectors() override { iteration_.forget(); }

private:
    device::Table<DeviceState> state_;
    DeviceOperators<float> floats_{finest, state_};
    DeviceOperators<double> doubles_{finest, state_};
    device::Program iteration_;
};

} // namespace hypre_ep::compact

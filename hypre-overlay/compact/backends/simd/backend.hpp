// SPDX-License-Identifier: Apache-2.0 OR MIT
// The host's back end: vector registers, threads, and passes that keep their rows in the cache.
#pragma once

#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {

class SimdBackend final : public Backend {
public:
    using Backend::Backend;

    // In passes.cpp.
    float *descend(Level &level, bool from_zero) override;
    void ascend(Level &level) override;
    void update_direction() override;
    void update_residual() override;

    // In graphs.cpp.
    void relax(const GraphArrays &arrays, const Group &group, float weight,
               bool from_zero) override;
    void find_residual(const GraphArrays &arrays, int end) override;
    void interpolate(const Interpolate &values) override;
    void solve_bottom(const GraphLevel &level) override;

    // In vectors.cpp.
    Squares load(const Vector &r, double factor) override;
    Squares load_residual(System &system, const Vector &guess, bool keeps, double factor) override;
    void store(const float *values, device::Scalar<double> factor, bool adds,
               const Vector &x) override;
    void solve_isolated(const Vector &r, const Vector &x) override;
    double squares(const Vector &x) override;
    bool is_zero(const Vector &x) override;

    // In equal_faces.cpp.
    void note_new_levels(const Hierarchy &hierarchy) override;

    bool can_share_rows() const override { return true; }

private:
    // A sum for each row of the finest level, so that their total does not depend on the threads.
    Array<float> row_sums_;
};

} // namespace hypre_ep::compact

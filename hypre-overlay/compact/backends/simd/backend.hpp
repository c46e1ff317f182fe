// SPDX-License-Identifier: Apache-2.0 OR MIT
// The host's back end: vector registers, threads, and passes that keep their rows in the cache.
#pragma once

#include "ep/compact/backends/backend.hpp"

namespace hypre_ep::compact {

template <class T>
class SimdOperators final : public Operators<T> {
public:
    SimdOperators(Backend &backend, Array<float> &row_sums)
        : finest_(backend.finest), scalars_(backend.scalars), row_sums_(row_sums) {}

    // In passes.cpp.
    T *descend(Level &level, bool from_zero) override;
    void ascend(Level &level, bool sums) override;

    // In graphs.cpp.
    void relax(const GraphArrays<T> &arrays, const Group &group, float weight,
               bool from_zero) override;
    void find_residual(const GraphArrays<T> &arrays, int end) override;
    void interpolate(const Interpolate<T> &values) override;
    void solve_bottom(const GraphLevel &level) override;

    // In vectors.cpp.
    Squares load(const Vector &r, double factor) override;
    Squares load_residual(System &system, const Vector &guess, bool keeps, double factor) override;
    void store(const T *values, device::Scalar<double> factor, bool adds, const Vector &x) override;

private:
    const Finest &finest_;
    Scalars &scalars_;
    Array<float> &row_sums_;
};

class SimdBackend final : public Backend {
public:
    using Backend::Backend;

    Operators<float> &on_floats() override { return floats_; }
    Operators<double> &on_doubles() override { return doubles_; }

    // In passes.cpp.
    void update_direction() override;
    void update_residual() override;

    // In vectors.cpp.
    void solve_isolated(const Vector &r, const Vector &x) override;
    double squares(const Vector &x) override;
    bool is_zero(const Vector &x) override;

    // In equal_faces.cpp.
    void note_new_levels(const Hierarchy &hierarchy) override;

    bool can_share_rows() const override { return true; }

private:
    // A sum for each row of the finest level, so that their total does not depend on the threads.
    Array<float> row_sums_;
    SimdOperators<float> floats_{*this, row_sums_};
    SimdOperators<double> doubles_{*this, row_sums_};
};

} // namespace hypre_ep::compact

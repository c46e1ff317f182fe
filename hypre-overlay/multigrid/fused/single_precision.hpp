// SPDX-License-Identifier: Apache-2.0 OR MIT
// Holds a hierarchy in single precision. The coarse operators are narrowed where they lie, so this
// takes no more memory than a copy of the finest matrix. Everything is scaled by powers of two, so
// any magnitude that double can hold will do.
#pragma once

#include "ep/multigrid/fused/v_cycle.hpp"

namespace hypre_ep {

class SinglePrecision {
public:
    // Both are collective, and return why single precision will not do, or null. After a failed
    // `narrow` nothing has changed.
    const char *narrow(Hierarchy &hierarchy);
    const char *refresh(const Matrix &finest, bool is_rewritten);

    // Gives hypre its coarse operators back, as they were.
    void widen();

    // Collective. Sets the cycle up for vectors b and x, or returns null if b cannot be scaled.
    VCycle<float> *cycle_for(const Matrix &finest, const Vector &b, const Vector &x,
                             Real b_squared);

private:
    template <class Visit>
    void for_each_coarse_matrix(const Visit &visit) const;
    Real largest_value(const Vector &vector) const;
    bool copy_finest(const Matrix &finest);

    Hierarchy *hierarchy_ = nullptr;
    VCycle<float> cycle_;
    Real matrix_factor_ = 1;
    bool bottom_smooths_ = true; // in double precision

    Array<float> finest_values_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Holds a hierarchy in single precision. The coarse operators are narrowed where they lie, so this
// takes no more memory than a copy of the finest matrix. Everything is scaled by powers of two, so
// any magnitude that double can hold will do.
#pragma once

#include "ep/fused/pfmg/host/v_cycle.hpp"

namespace hypre_ep {

class SinglePrecision {
public:
    // Collective. Returns why single precision will not do, or null. After a failure nothing has
    // changed.
    const char *narrow(Hierarchy &hierarchy);
    // What the matrices are scaled by.
    Real factor() const { return matrix_factor_; }

    void note_rewrite() { copy_is_current_ = false; }
    // The finest matrix's data, or null if this rank's values do not fit.
    float *copy_of(const Matrix &finest);
    // Collective. Returns why some rank has no copy, or null.
    const char *agree_on_copy(const Matrix &finest);

    // Gives hypre its coarse operators back, as they were.
    void widen();

    // Collective, after `agree_on_copy`. Sets a cycle with float vectors up for b and x, or returns
    // null if b cannot be scaled.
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
    bool copy_is_current_ = false;
    bool copy_fits_ = false;
};

} // namespace hypre_ep

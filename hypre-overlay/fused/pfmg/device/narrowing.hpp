// SPDX-License-Identifier: Apache-2.0 OR MIT
// Single precision on a device: copies of the coarse operators and of all interpolation weights.
// The finest matrix and the vectors stay as they are, so the cycle is linear, and needs no refresh.
#pragma once

#include "ep/fused/pfmg/device/level.hpp"

namespace hypre_ep {

class NarrowOperators {
public:
    // Collective. Returns why single precision will not do, or null. After a failure nothing has
    // changed.
    const char *narrow(const Hierarchy &hierarchy, const DeviceLevels &levels);
    void widen(const DeviceLevels &levels);

    bool is_narrow = false;
    Real factor = 1; // of the coarse matrices

private:
    device::Table<float> values_;
    bool bottom_smooths_ = true; // in double precision
};

} // namespace hypre_ep

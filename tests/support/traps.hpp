// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include <cfenv>

// Floating-point traps for a scope, as Fortran's -ffpe-trap sets them. New threads inherit them.
struct Traps {
    static constexpr int exceptions = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

    explicit Traps(bool on = true) { feenableexcept(on ? exceptions : 0); }
    Traps(const Traps &) = delete;
    ~Traps() { fedisableexcept(exceptions); }
};

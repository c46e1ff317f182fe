// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/halo/transports/device.hpp"
#include "ep/kernels/device/operators.hpp"
#include "ep/multigrid/stock_iterates.hpp"

namespace hypre_ep {

// A Jacobi sweep cannot work in place, so the iterate moves between x and a spare vector. The first
// step of each way picks the one from which its sweeps end in x.
struct DeviceLevel : StockLevel {
    Vector b;
    Vector x;
    Vector residual;
    size_t number = 0;
    device::Table<Real> spare_values;
    Vector spare;
    const Vector *iterate = nullptr; // x, spare, or null for zero
    Array<HYPRE_Int> coarse_box;
    DevicePlan coarse_to_ghosts;

    const Vector *before(HYPRE_Int sweeps) const { return is_odd(sweeps) ? &spare : &x; }

    // `halo` is the interpolation's. Counts its weights towards ghosts that no box fills, without
    // the host reading any. Returns false if boxes overlap.
    bool plan_interpolation(const Vector &coarse, HaloPattern &halo, device::Sum &outward_weights);
};

} // namespace hypre_ep

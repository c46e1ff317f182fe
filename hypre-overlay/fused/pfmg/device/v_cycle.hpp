// SPDX-License-Identifier: Apache-2.0 OR MIT
// Stock's V-cycle as kernels. Only a wanted sum makes a step wait.
#pragma once

#include "ep/fused/pfmg/device/level.hpp"

namespace hypre_ep {

namespace device {
enum class StencilPass;
}

class DeviceVCycle {
public:
    DeviceVCycle(const Hierarchy &hierarchy, DeviceLevels &levels)
        : hierarchy_(hierarchy), levels_(levels) {}

    // Adds <b, x> to a place on the device.
    void queue_once(Real *b_dot_x);
    // Call it when the coarse matrices change, with the factor that they are scaled by.
    void note_new_operators(Real factor);

    // The steps of stock_iterates.hpp.
    Real descend_finest(Guess guess, bool sum_residual_squared);
    void visit_coarse_levels();
    Real ascend_finest(bool sum_rhs_times_x);
    void stop_early();
    CycleSums ascend_and_descend(bool sum_residual_squared, bool sum_change);

private:
    void apply_stencil(const DeviceLevel &level, device::StencilPass pass, const Vector &out,
                       Real weight, int colour, Real *sum);
    void start_from_zero(const DeviceLevel &level, Real weight, int colour);
    void smooth_from_zero(DeviceLevel &level, Int sweeps);
    void sweep(DeviceLevel &level, Int sweeps, Real *sum);
    void sweep_colours(DeviceLevel &level, Int half_sweeps, int first_colour, Real *sum);
    void smooth_for_residual(DeviceLevel &level, Guess guess, Real *sum);
    void restrict_from(const DeviceLevel &level, Real factor);
    void correct(const DeviceLevel &level, const Vector *x, const Vector *out, Real *sum);
    void ascend(DeviceLevel &level, Real *sum);
    void record_coarse_levels();

    const Hierarchy &hierarchy_;
    DeviceLevels &levels_;
    DeviceExchange<Real> exchange_;
    Real factor_ = 1;
    device::Program coarse_levels_;
    Sweeps recorded_sweeps_{};
};

} // namespace hypre_ep

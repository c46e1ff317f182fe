// SPDX-License-Identifier: Apache-2.0 OR MIT
// The V-cycle on a device. With one Jacobi sweep each way a level takes five launches for each box.
// Restriction and red-black sweeps are stock's, which take one already.
#pragma once

#include "ep/multigrid/device_operators.hpp"
#include "ep/multigrid/hierarchy.hpp"

namespace hypre_ep {

class DeviceCycle {
public:
    ~DeviceCycle();

    // Does not communicate. Returns why this rank must take the stock cycle, or null.
    const char *build(Hierarchy &hierarchy);

    // A caller may have written x's ghosts at the edge of the grid; PCG's own hold zeros.
    void set_system(hypre_StructMatrix *matrix, hypre_StructVector *b, hypre_StructVector *x,
                    bool x_is_callers);

    // As Cycle's.
    Real descend_finest(Guess guess, bool sum_residual_squared);
    void visit_coarse_levels();
    Real ascend_finest(bool sum_rhs_times_x);
    void stop_early();
    Real sum_correction_squared(bool with_x);

private:
    // A Jacobi sweep cannot work in place, so the iterate moves between x and a spare vector. The
    // first step of each way picks the one from which its sweeps end in x.
    struct Level {
        ~Level();

        size_t number = 0;
        const Geometry *geometry = nullptr;
        hypre_StructMatrix *a = nullptr;
        hypre_StructVector *b = nullptr;
        hypre_StructVector *x = nullptr;
        hypre_StructVector *spare = nullptr;
        hypre_StructVector *iterate = nullptr; // x, spare, or null for zero

        Array<HYPRE_Int> coarse_box;
        hypre_CommPkg *coarse_to_ghosts = nullptr;

        device::System system() const { return {a, geometry->shape, b}; }
        hypre_StructVector *before(HYPRE_Int sweeps) const { return is_odd(sweeps) ? spare : x; }
    };

    const char *plan_interpolation(Level &level, device::Sum &outward_weights) const;
    device::Interpolation fetch_coarse_values(const Level &level) const;
    void refresh_ghosts(const Level &level) const;
    void sweep(Level &level, HYPRE_Int sweeps, device::Sum *sum) const;
    void sweep_from_zero(Level &level, HYPRE_Int sweeps) const;
    void sweep_red_black(Level &level, HYPRE_Int sweeps, bool from_zero) const;
    void smooth_for_residual(Level &level, Guess guess, device::Sum *sum) const;
    void restrict_from(const Level &level) const;
    void ascend(Level &level, device::Sum *sum) const;

    bool is_red_black() const { return solver_->relax_type >= 2; }

    hypre_PFMGData *solver_ = nullptr;
    HYPRE_Int bottom_sweeps_ = 0;
    Array<Level *> levels_;
    bool spare_has_callers_ghosts_ = false;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The fused side of one PFMG solver: which cycle it takes, and its iteration.
#pragma once

#include "ep/multigrid/device_cycle.hpp"
#include "ep/multigrid/reduction.hpp"
#include "ep/multigrid/single_precision.hpp"

namespace hypre_ep {

class FusedPfmg {
public:
    ~FusedPfmg();

    // Null if the solver takes the stock path.
    static FusedPfmg *of(hypre_PFMGData &solver) { return static_cast<FusedPfmg *>(solver.fused); }

    // Collective. The cycle behind a Krylov solver's preconditioner, prepared for `matrix`. Null
    // unless that is one fused cycle from a zero guess.
    static FusedPfmg *as_preconditioner(void (*solve)(), void *data, hypre_StructMatrix *matrix);

    // Collective. Returns why the solver must take the stock path, or null.
    const char *set_up(hypre_PFMGData &solver, const HYPRE_Real *jacobi_weights,
                       HYPRE_Int bottom_side);

    // Collective; call it before `iterate` or `precondition`, and again if the matrix may have
    // changed. Returns false if this matrix needs the stock path.
    bool prepare(hypre_StructMatrix *matrix);

    void set_up_stock_cycle_once();

    // Stock's loop over cycles, with its tests for convergence.
    void iterate(hypre_StructVector *b, hypre_StructVector *x, HYPRE_Real b_squared);

    // One cycle from a zero guess, and nothing else.
    bool is_one_cycle() const;
    bool is_single() const { return single_ != nullptr; }

    // Whether leaving out a cycle could change a later one.
    bool remembers() const;

    // For is_one_cycle: x = M b, as if x had been cleared. Returns this rank's share of <b, x>.
    // `b_squared` is read only if is_single, and need only be near.
    Real precondition(hypre_StructVector *b, hypre_StructVector *x, Real b_squared);

private:
    void leave_single_precision(const char *reason);
    Cycle<Real> &full_cycle_for(hypre_StructVector *b, hypre_StructVector *x);

    template <class AnyCycle>
    void iterate_with(AnyCycle &cycle, HYPRE_Real b_squared);

    Hierarchy hierarchy_;
    hypre_StructMatrix *matrix_ = nullptr;
    bool has_stock_cycle_ = false;
    Cycle<Real> *full_ = nullptr;
    SinglePrecision *single_ = nullptr;
    DeviceCycle *device_ = nullptr;
};

} // namespace hypre_ep

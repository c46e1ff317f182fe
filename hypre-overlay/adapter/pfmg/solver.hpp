// SPDX-License-Identifier: Apache-2.0 OR MIT
// The overlay's side of one PFMG solver: its cycle, if it has one, and stock's set-up.
#pragma once

#include "ep/adapter/pfmg/stock_pfmg.hpp"
#include "ep/fused/krylov/device_pcg.hpp"
#include "ep/fused/pfmg/cycle.hpp"

namespace hypre_ep {

struct PfmgSolver {
    explicit PfmgSolver(hypre_PFMGData &pfmg) : data(pfmg), stock(pfmg) {}

    // Null before Setup.
    static PfmgSolver *of(void *pfmg_data) {
        return static_cast<PfmgSolver *>(static_cast<hypre_PFMGData *>(pfmg_data)->fused);
    }

    // The settings as they are now, but for the norm of b.
    Iteration iteration() const {
        return {data.max_iter,
                data.tol,
                data.zero_guess != 0,
                data.rel_change != 0,
                0,
                data.logging > 0 ? data.norms : nullptr,
                data.rel_norms,
                &data.result.rel_norm};
    }

    // Collective; call it before each solve. Returns whether the cycle takes that one.
    bool refresh(hypre_StructMatrix *a, bool will_apply);

    hypre_PFMGData &data;
    StockPfmg stock;
    MatrixVersion matrix;
    Owned<PfmgCycle> cycle;
    DevicePcg device_pcg;
};

} // namespace hypre_ep

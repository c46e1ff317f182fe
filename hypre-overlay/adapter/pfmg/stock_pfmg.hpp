// SPDX-License-Identifier: Apache-2.0 OR MIT
// Stock's PFMG as a cycle sees it. Each half of its set-up runs when it is first needed.
#pragma once

#include "_hypre_struct_ls.h"
#include "ep/adapter/views.hpp"
#include "ep/fused/pfmg/stock_solver.hpp"
#include "pfmg.h"

namespace hypre_ep {

class StockPfmg final : public StockSolver {
public:
    explicit StockPfmg(hypre_PFMGData &data) : data_(data) {}

    // The system of the latest Setup or Solve.
    void use(hypre_StructMatrix *a, hypre_StructVector *b, hypre_StructVector *x);
    void read_hierarchy(const HYPRE_Real *jacobi_weights, HYPRE_Int bottom_side);
    // After this, stock's Solve can run.
    void complete_set_up();

    const StockHierarchy &hierarchy() override;
    Sweeps sweeps() const override { return {data_.num_pre_relax, data_.num_post_relax}; }
    void find_halo(size_t level, const Stencil &stencil, HaloPattern &pattern) override;

private:
    hypre_PFMGData &data_;
    StockHierarchy hierarchy_;
    bool is_complete_ = false;
    // Until the hierarchy holds them.
    Reference<hypre_StructMatrix> a_;
    Reference<hypre_StructVector> b_;
    Reference<hypre_StructVector> x_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/pfmg/stock_pfmg.hpp"

#include "ep/adapter/grid/halo_pattern.hpp"
#include "ep/adapter/grid/hooks.h"

namespace hypre_ep {

void StockPfmg::use(hypre_StructMatrix *a, hypre_StructVector *b, hypre_StructVector *x) {
    a_.reset(hypre_StructMatrixRef(a));
    b_.reset(hypre_StructVectorRef(b));
    x_.reset(hypre_StructVectorRef(x));
    if (!hierarchy_.levels.empty()) {
        Release()(std::exchange(data_.A_l[0], a_.release()));
        Release()(std::exchange(data_.b_l[0], b_.release()));
        Release()(std::exchange(data_.x_l[0], x_.release()));
    }
}

const StockHierarchy &StockPfmg::hierarchy() {
    if (hierarchy_.levels.empty()) {
        hypre_PFMGSetupHierarchy(&data_, a_.get(), b_.get(), x_.get());
        a_ = nullptr;
        b_ = nullptr;
        x_ = nullptr;
    }
    return hierarchy_;
}

void StockPfmg::read_hierarchy(const HYPRE_Real *jacobi_weights, HYPRE_Int bottom_side) {
    hierarchy_.relax_type = data_.relax_type;
    hierarchy_.may_lack_ranks = may_lack_ranks(data_.A_l[0], data_.tol);
    hierarchy_.bottom_sweeps = std::min(4 * data_.num_levels, bottom_side);
    for (HYPRE_Int number = 0; number < data_.num_levels; ++number) {
        StockLevel level{
            view_of(data_.A_l[number]),  {}, hypre_StructGridIDs(data_.grid_l[number]), -1,
            data_.active_l[number] != 0, 1};
        level.matrix.grid.comm = hypre_StructMatrixComm(data_.A_l[0]);
        if (number + 1 < data_.num_levels) {
            level.interpolation = view_of(data_.P_l[number]);
            level.axis = static_cast<int>(data_.cdir_l[number]);
            if (data_.relax_type == 1) {
                level.weight = static_cast<Real>(
                    data_.usr_jacobi_weight != 0 ? data_.jacobi_weight : jacobi_weights[number]);
            }
        }
        hierarchy_.levels.push_back(level);
    }
}

void StockPfmg::complete_set_up() {
    if (std::exchange(is_complete_, true)) {
        return;
    }
    hierarchy();
    hypre_EPVectorHugePages(data_.tx_l[0]);
    for (HYPRE_Int level = 1; level < data_.num_levels; ++level) {
        hypre_EPVectorHugePages(data_.b_l[level]);
        hypre_EPVectorHugePages(data_.x_l[level]);
    }
    hypre_PFMGSetupCycle(&data_);
}

void StockPfmg::find_halo(size_t level, const Stencil &stencil, HaloPattern &pattern) {
    hierarchy();
    hypre_StructGrid *grid = data_.grid_l[level];
    auto *offsets = hypre_CTAlloc(hypre_Index, stencil.count, HYPRE_MEMORY_HOST);
    for (int e = 0; e < stencil.count; ++e) {
        std::copy_n(stencil.offset[e], 3, offsets[e]);
    }
    const Reference<hypre_StructStencil> neighbours(
        hypre_StructStencilCreate(hypre_StructGridNDim(grid), stencil.count, offsets));
    find_halo_pattern(grid, neighbours.get(), pattern);
}

} // namespace hypre_ep

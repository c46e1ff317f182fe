// SPDX-License-Identifier: Apache-2.0 OR MIT
// SMG and cyclic reduction halve an odd period, so that a box overlaps its periodic image. What
// they then compute depends on the boxes, and may converge far worse on merged ones.
#pragma once

#include "ep/adapter/grid/split.hpp"

namespace hypre_ep {

// Collective.
inline bool merging_matters(hypre_StructGrid *grid) {
    const HYPRE_Int *periods = hypre_StructGridPeriodic(grid);
    if (std::all_of(periods, periods + HYPRE_MAXDIM,
                    [](HYPRE_Int period) { return (period & (period - 1)) == 0; })) {
        return false;
    }
    HYPRE_Int here = hypre_StructGridCallerBoxes(grid) != nullptr ? 1 : 0;
    HYPRE_Int anywhere = 0;
    hypre_MPI_Allreduce(&here, &anywhere, 1, HYPRE_MPI_INT, hypre_MPI_MAX,
                        hypre_StructGridComm(grid));
    return anywhere != 0;
}

// A copy of a system on the boxes that the caller gave.
class UnmergedSystem {
public:
    // Collective.
    UnmergedSystem(hypre_StructMatrix *a, hypre_StructVector *b, hypre_StructVector *x) {
        const Reference<hypre_StructGrid> grid = grid_of_caller(hypre_StructMatrixGrid(a));
        hypre_StructGridAssemble(grid.get());
        a_.reset(matrix_on(grid.get(), a));
        b_.reset(vector_on(grid.get(), b));
        x_.reset(vector_on(grid.get(), x));
    }

    void replace(hypre_StructMatrix *&a, hypre_StructVector *&b, hypre_StructVector *&x) {
        if (merged_a_.update(a)) {
            move_values(a_.get(), a, Towards::split);
            ++hypre_StructMatrixVersion(a_);
        }
        move_values(b_.get(), b, Towards::split);
        move_values(x_.get(), x, Towards::split);
        a = a_.get();
        b = b_.get();
        x = x_.get();
    }

    void copy_solution_to(hypre_StructVector *x) const {
        move_values(x_.get(), x, Towards::merged);
    }

private:
    Reference<hypre_StructMatrix> a_;
    Reference<hypre_StructVector> b_;
    Reference<hypre_StructVector> x_;
    MatrixVersion merged_a_;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// SMG and cyclic reduction halve an odd period, so that a box overlaps its periodic image. What
// they then compute depends on the boxes, and may converge far worse on merged ones.
#include "ep/boxes/hooks.h"
#include "ep/boxes/split.hpp"
#include "ep/runtime/memory.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {
namespace {

// Collective.
bool merging_matters(hypre_StructGrid *grid) {
    const HYPRE_Int *periods = hypre_StructGridPeriodic(grid);
    if (std::all_of(periods, periods + hypre_StructGridNDim(grid),
                    [](HYPRE_Int period) { return (period & (period - 1)) == 0; })) {
        return false;
    }
    HYPRE_Int here = hypre_StructGridCallerBoxes(grid) != nullptr ? 1 : 0;
    HYPRE_Int anywhere = 0;
    hypre_MPI_Allreduce(&here, &anywhere, 1, HYPRE_MPI_INT, hypre_MPI_MAX,
                        hypre_StructGridComm(grid));
    return anywhere != 0;
}

class UnmergedSystem {
public:
    // Collective.
    UnmergedSystem(hypre_StructMatrix *a, hypre_StructVector *b, hypre_StructVector *x) {
        hypre_StructGrid *grid = grid_of_caller(hypre_StructMatrixGrid(a));
        hypre_StructGridAssemble(grid);
        a_ = matrix_on(grid, a);
        b_ = vector_on(grid, b);
        x_ = vector_on(grid, x);
        hypre_StructGridDestroy(grid);
    }
    UnmergedSystem(const UnmergedSystem &) = delete;
    UnmergedSystem &operator=(const UnmergedSystem &) = delete;

    ~UnmergedSystem() {
        hypre_StructMatrixDestroy(a_);
        hypre_StructMatrixDestroy(merged_a_);
        hypre_StructVectorDestroy(b_);
        hypre_StructVectorDestroy(x_);
    }

    void replace(hypre_StructMatrix *&a, hypre_StructVector *&b, hypre_StructVector *&x) {
        if (a != merged_a_ || hypre_StructMatrixVersion(a) != version_) {
            hypre_StructMatrixDestroy(std::exchange(merged_a_, hypre_StructMatrixRef(a)));
            version_ = hypre_StructMatrixVersion(a);
            move_values(a_, a, Towards::split);
            ++hypre_StructMatrixVersion(a_);
        }
        move_values(b_, b, Towards::split);
        move_values(x_, x, Towards::split);
        a = a_;
        b = b_;
        merged_x_ = std::exchange(x, x_);
    }

    void return_solution() const { move_values(x_, merged_x_, Towards::merged); }

private:
    hypre_StructMatrix *a_;
    hypre_StructVector *b_;
    hypre_StructVector *x_;
    hypre_StructMatrix *merged_a_ = nullptr; // referenced, so no other can take its address
    hypre_uint version_ = 0;
    hypre_StructVector *merged_x_ = nullptr;
};

} // namespace
} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPUnmerge(void **copies, HYPRE_Int is_setup, hypre_StructMatrix **A,
                     hypre_StructVector **b, hypre_StructVector **x) {
    if (is_setup != 0) {
        hypre_EPDestroyUnmerged(std::exchange(*copies, nullptr));
        if (merging_matters(hypre_StructMatrixGrid(*A))) {
            *copies = create<UnmergedSystem>(*A, *b, *x);
            report_once(hypre_StructMatrixComm(*A),
                        "grid: this solver takes the boxes as given: a period is no power of two");
        }
    }
    if (*copies != nullptr) {
        static_cast<UnmergedSystem *>(*copies)->replace(*A, *b, *x);
    }
}

void hypre_EPRemerge(void *copies) {
    if (copies != nullptr) {
        static_cast<UnmergedSystem *>(copies)->return_solution();
    }
}

void hypre_EPDestroyUnmerged(void *copies) {
    destroy(static_cast<UnmergedSystem *>(copies));
}

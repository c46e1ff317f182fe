// SPDX-License-Identifier: Apache-2.0 OR MIT
// PFMG on a level that the compact cycle hands over.
#include "ep/adapter/compact/level_pfmg.hpp"

#include "_hypre_struct_ls.h"
#include "ep/adapter/views.hpp"
#include "ep/grid/merge.hpp"

#include <cfenv>

namespace hypre_ep {
namespace {

class LevelPfmg final : public compact::LevelSolver {
public:
    LevelPfmg(const Grid &given, Real *entries) {
        HYPRE_StructGrid grid = nullptr;
        HYPRE_StructGridCreate(given.comm, 3, &grid);
        const Reference<hypre_StructGrid> grid_owner(grid);
        for_each_box(given.boxes,
                     [&](HYPRE_Int /*box*/, const Region &cells) { boxes_.push_back(cells); });
        Array<Region> merged;
        merged.append(boxes_.data(), boxes_.size());
        merge_boxes(merged, 3);
        for (Region &cells : merged) {
            HYPRE_StructGridSetExtents(grid, cells.lo, cells.hi);
        }
        HYPRE_Int period[] = {given.period[0], given.period[1], given.period[2]};
        HYPRE_StructGridSetPeriodic(grid, period);
        hypre_StructGridAssemble(grid);

        HYPRE_StructStencil stencil = nullptr;
        HYPRE_StructStencilCreate(3, 4, &stencil);
        const Reference<hypre_StructStencil> stencil_owner(stencil);
        HYPRE_Int numbers[] = {0, 1, 2, 3};
        HYPRE_Int offsets[][3] = {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
        for (const HYPRE_Int entry : numbers) {
            HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);
        }

        a_.reset(hypre_StructMatrixCreate(given.comm, grid, stencil));
        HYPRE_StructMatrixSetSymmetric(a_.get(), 1);
        HYPRE_StructMatrixInitialize(a_.get());
        for_each_part(entries, 4, [&](Region &cells, HYPRE_Complex *values) {
            HYPRE_StructMatrixSetBoxValues(a_.get(), cells.lo, cells.hi, 4, numbers, values);
        });
        HYPRE_StructMatrixAssemble(a_.get());
        hypre_StructMatrixHolds(a_) = 2; // its solver is always nested
        for (Reference<hypre_StructVector> *vector : {&b_, &x_}) {
            vector->reset(hypre_StructVectorCreate(given.comm, grid));
            HYPRE_StructVectorInitialize(vector->get());
        }

        pfmg_.reset(hypre_PFMGCreate(given.comm));
        hypre_PFMGSetMaxIter(pfmg_.get(), 1);
        hypre_PFMGSetTol(pfmg_.get(), 0);
        hypre_PFMGSetZeroGuess(pfmg_.get(), 1);
        hypre_PFMGSetNumPreRelax(pfmg_.get(), 2);
        hypre_PFMGSetNumPostRelax(pfmg_.get(), 2);
        hypre_PFMGSetSkipRelax(pfmg_.get(), 0);
        // Its spacing along an uncoupled axis overflows, harmlessly unless the caller traps that.
        std::fenv_t callers;
        std::feholdexcept(&callers);
        hypre_PFMGSetup(pfmg_.get(), a_.get(), b_.get(), x_.get());
        std::fesetenv(&callers);
    }

    void apply(Real *values) override {
        for_each_part(values, 1, [&](Region &cells, HYPRE_Complex *part) {
            HYPRE_StructVectorSetBoxValues(b_.get(), cells.lo, cells.hi, part);
        });
        hypre_PFMGSolve(pfmg_.get(), a_.get(), b_.get(), x_.get());
        for_each_part(values, 1, [&](Region &cells, HYPRE_Complex *part) {
            HYPRE_StructVectorGetBoxValues(x_.get(), cells.lo, cells.hi, part);
        });
    }

private:
    template <class Visit>
    void for_each_part(Real *values, int per_cell, const Visit &visit) {
        for (Region &cells : boxes_) {
            visit(cells, reinterpret_cast<HYPRE_Complex *>(values));
            values += per_cell * cells.cells();
        }
    }

    Array<Region> boxes_;
    Reference<hypre_StructMatrix> a_;
    Reference<hypre_StructVector> b_;
    Reference<hypre_StructVector> x_;
    std::unique_ptr<void, HYPRE_Int (*)(void *)> pfmg_{nullptr, hypre_PFMGDestroy};
};

} // namespace

Owned<compact::LevelSolver> make_level_pfmg(const Grid &grid, Real *entries) {
    return make<LevelPfmg>(grid, entries);
}

} // namespace hypre_ep

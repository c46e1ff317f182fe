// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/watch/source.hpp"

#include "ep/adapter/grid/grid_state.hpp"

namespace hypre_ep {
namespace {

void read_array(const Region &cells, const Region &stored, HYPRE_Complex *data,
                HYPRE_MemoryLocation location, Real *values) {
    auto *on_host = reinterpret_cast<Real *>(data);
    Array<Real> staged;
    if (!is_on_host(location)) {
        staged.resize(stored.cells());
        on_host = staged.data();
        hypre_Memcpy(on_host, data, staged.size() * sizeof(Real), HYPRE_MEMORY_HOST, location);
    }
    copy(cells, packed_view(on_host, stored), packed_view(values, cells));
}

} // namespace

const char *StructSource::obstacle() const {
    if (!values_can_fuse) {
        return "its values are complex or long double";
    }
    if (hypre_StructMatrixNDim(a_) > 3) {
        return "it has more than three dimensions";
    }
    hypre_StructGrid *grid = hypre_StructMatrixGrid(a_);
    for (hypre_StructVector *vector : vectors_) {
        if (vector == nullptr ||
            hypre_StructGridNumBoxes(hypre_StructVectorGrid(vector)) !=
                hypre_StructGridNumBoxes(grid) ||
            (hypre_StructGridLocalSize(grid) > 0 && hypre_StructVectorData(vector) == nullptr)) {
            return "a vector has no values, or another grid";
        }
    }
    return hypre_StructMatrixHasData(a_) && hypre_StructGridBoundingBox(grid) != nullptr
               ? nullptr
               : "the matrix has no values";
}

capture::GridSolves *StructSource::grid_solves() {
    hypre_StructGrid *grid = hypre_StructMatrixGrid(a_);
    GridState *state = GridState::of(grid);
    return state != nullptr && hypre_StructMatrixComm(a_) == hypre_StructGridComm(grid)
               ? &state->solves
               : nullptr;
}

const char *StructSource::describe(capture::Shape &shape) {
    if (const char *found = obstacle()) {
        return found;
    }
    hypre_StructGrid *grid = hypre_StructMatrixGrid(a_);
    shape.dimensions = hypre_StructGridNDim(grid);
    shape.bounds = region_of(hypre_StructGridBoundingBox(grid));
    std::copy_n(hypre_StructGridPeriodic(grid), shape.dimensions, shape.periods);
    shape.is_symmetric = hypre_StructMatrixSymmetric(a_) != 0;
    shape.is_constant = hypre_StructMatrixConstantCoefficient(a_) != 0;
    for (HYPRE_Int box = 0; box < hypre_StructGridNumBoxes(grid); ++box) {
        shape.boxes.push_back(region_of(hypre_StructGridBox(grid, box)));
    }
    for_each_stored_entry(a_, [&](HYPRE_Int entry) {
        entries_.push_back(entry);
        shape.entries.push_back({});
        std::copy_n(hypre_StructStencilElement(hypre_StructMatrixStencil(a_), entry),
                    shape.dimensions, shape.entries.back().step);
    });
    return nullptr;
}

void StructSource::read(Int box, size_t array, Real *values) {
    const Region cells = region_of(hypre_StructGridBox(hypre_StructMatrixGrid(a_), box));
    if (array >= entries_.size()) {
        hypre_StructVector *vector = vectors_[array - entries_.size()];
        read_array(cells, region_of(hypre_BoxArrayBox(hypre_StructVectorDataSpace(vector), box)),
                   hypre_StructVectorBoxData(vector, box), hypre_StructVectorMemoryLocation(vector),
                   values);
        return;
    }
    HYPRE_Complex *data = hypre_StructMatrixBoxData(a_, box, entries_[array]);
    if (is_constant(a_, entries_[array])) { // hypre keeps those on the host
        std::fill_n(values, cells.cells(), *reinterpret_cast<Real *>(data));
    } else {
        read_array(cells, region_of(hypre_StructMatrixBox(a_, box)), data,
                   hypre_StructMatrixMemoryLocation(a_), values);
    }
}

} // namespace hypre_ep

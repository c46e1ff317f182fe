// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/handover.hpp"

#include <limits>

namespace hypre_ep::compact {
namespace {

// Calls `visit(box, colour, place in the level's arrays, place in the order of the cells)`.
template <class Visit>
void for_each_cell(const Level &level, const Visit &visit) {
    ptrdiff_t before = 0;
    for (const StoredBox &box : level.storage.boxes) {
        const Region &cells = box.cells;
        box.for_each_half_row(cells, [&](const HalfRow &half) {
            const ptrdiff_t row =
                half.j - cells.lo[1] + ptrdiff_t{cells.size(1)} * (half.k - cells.lo[2]);
            const ptrdiff_t first = before + row * cells.size(0) + half.i - cells.lo[0];
            for (ptrdiff_t m = 0; m < half.length; ++m) {
                visit(box, half.colour, half.start + m, first + 2 * m);
            }
        });
        before += cells.cells();
    }
}

} // namespace

Handover::Handover(const Level &level, MakeLevelSolver make_solver) : level_(level) {
    // b has single precision's rounding, which PFMG would blow up on a singular matrix.
    constexpr Real shift = std::max<Real>(1e-10, 16 * std::numeric_limits<Real>::epsilon());
    Array<Region> boxes;
    size_t cells = 0;
    for (const StoredBox &box : level.storage.boxes) {
        boxes.push_back(box.cells);
        cells += box.cells.cells();
    }
    values_.resize(cells);
    Array<Real> entries(4 * cells);
    const Arrays &arrays = level.arrays;
    for_each_cell(level, [&](const StoredBox &box, int colour, ptrdiff_t at, ptrdiff_t cell) {
        Real diagonal = arrays.excess()[at];
        for (int axis = 0; axis < (box.is_flat() ? 2 : 3); ++axis) {
            const Real lower = arrays.face[axis][at];
            diagonal += lower + arrays.face[axis][at + box.to_upper(colour, axis)];
            entries[4 * cell + 1 + axis] = -lower;
        }
        entries[4 * cell] = diagonal > 0 ? diagonal * (1 + shift) : 1;
    });

    Grid grid{level.layout.comm, {}, {}};
    if (!boxes.empty()) {
        grid.boxes = Boxes(boxes.data(), static_cast<HYPRE_Int>(boxes.size()));
    }
    for (int axis = 0; axis < 3; ++axis) {
        grid.period[axis] = level.layout.periodic[axis] ? level.layout.bounds.size(axis) : 0;
    }
    solver_ = make_solver(grid, entries.data());
}

void Handover::apply() {
    const Arrays &arrays = level_.arrays;
    for_each_cell(level_,
                  [&](const StoredBox & /*box*/, int /*colour*/, ptrdiff_t at, ptrdiff_t cell) {
                      values_[cell] = arrays.inverse[at] != 0 ? arrays.b[at] : 0;
                  });
    solver_->apply(values_.data());
    for_each_cell(
        level_, [&](const StoredBox & /*box*/, int /*colour*/, ptrdiff_t at, ptrdiff_t cell) {
            arrays.x[at] = arrays.inverse[at] != 0 ? static_cast<float>(values_[cell]) : 0;
        });
}

} // namespace hypre_ep::compact

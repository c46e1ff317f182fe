// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/handover.hpp"

#include "ep/compact/levels/rows.hpp"

#include <limits>

namespace hypre_ep::compact {
namespace {

// Calls `visit(box, colour, place in the level's arrays, place in the order of the cells)`.
template <class Visit>
struct InOrder {
    using Result = device::Nothing;

    HYPRE_EP_SHARED void operator()(const StoredBox &box, const HalfRow &half) const {
        const Region &cells = box.cells;
        const ptrdiff_t row =
            half.j - cells.lo[1] + ptrdiff_t{cells.size(1)} * (half.k - cells.lo[2]);
        const ptrdiff_t first = before + row * cells.size(0) + half.i - cells.lo[0];
        for (ptrdiff_t m = 0; m < half.length; ++m) {
            visit(box, half.colour, half.start + m, first + 2 * m);
        }
    }

    Visit visit;
    ptrdiff_t before;
};

template <class Visit>
void for_each_cell(const Level &level, const Visit &visit) {
    ptrdiff_t end = 0;
    for_each_half_row(level.storage, own_cells, [&](size_t box) {
        return InOrder<Visit>{visit,
                              std::exchange(end, end + level.storage.boxes[box].cells.cells())};
    });
}

struct WriteEntries {
    HYPRE_EP_SHARED void operator()(const StoredBox &box, int colour, ptrdiff_t at,
                                    ptrdiff_t cell) const {
        // b has single precision's rounding, which PFMG would blow up on a singular matrix.
        constexpr Real shift = std::max<Real>(1e-10, 16 * std::numeric_limits<Real>::epsilon());
        Real diagonal = arrays.excess[at];
        for (int axis = 0; axis < (box.is_flat() ? 2 : 3); ++axis) {
            const Real lower = arrays.face[axis][at];
            diagonal += lower + arrays.face[axis][at + box.to_upper(colour, axis)];
            entries[4 * cell + 1 + axis] = -lower;
        }
        entries[4 * cell] = diagonal > 0 ? diagonal * (1 + shift) : 1;
    }

    Arrays arrays;
    Real *entries;
};

// From b, or into x.
struct MoveValues {
    HYPRE_EP_SHARED void operator()(const StoredBox & /*box*/, int /*colour*/, ptrdiff_t at,
                                    ptrdiff_t cell) const {
        if (is_solved) {
            arrays.x[at] = arrays.inverse[at] != 0 ? static_cast<float>(values[cell]) : 0;
        } else {
            values[cell] = arrays.inverse[at] != 0 ? arrays.b[at] : 0;
        }
    }

    Arrays arrays;
    Real *values;
    bool is_solved;
};

} // namespace

Handover::Handover(const Level &level, MakeLevelSolver make_solver) : level_(level) {
    Array<Region> boxes;
    size_t cells = 0;
    for (const StoredBox &box : level.storage.boxes) {
        boxes.push_back(box.cells);
        cells += box.cells.cells();
    }
    values_.assign_zeros(cells, level.storage.is_on_device);
    device::Values<Real> entries;
    entries.assign_zeros(4 * cells, level.storage.is_on_device);
    for_each_cell(level, WriteEntries{level.arrays, entries.data()});

    Grid grid{level.layout.comm, {}, {}};
    if (!boxes.empty()) {
        grid.boxes = Boxes(boxes.data(), static_cast<Int>(boxes.size()));
    }
    for (int axis = 0; axis < 3; ++axis) {
        grid.period[axis] = level.layout.periodic[axis] ? level.layout.bounds.size(axis) : 0;
    }
    solver_ = make_solver(grid, entries.data());
}

void Handover::apply() {
    for_each_cell(level_, MoveValues{level_.arrays, values_.data(), false});
    solver_->apply(values_.data());
    for_each_cell(level_, MoveValues{level_.arrays, values_.data(), true});
}

} // namespace hypre_ep::compact

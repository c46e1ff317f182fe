// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/matrix/finest.hpp"

namespace hypre_ep::compact {

void Finest::allocate(Owned<Level> on_callers_boxes, Hierarchy &hierarchy) {
    given = on_callers_boxes.get();
    boxes.own = given->layout.own();
    first = &hierarchy.levels.add();
    if (first->layout.regroup(given->layout, {hierarchy.least_cells})) {
        first->allocate(true, true);
        first->advise_huge_pages_for_coefficients();
        given->allocate(false, true);
        to_first_.plan(first->layout, given->own_cells(), first->own_cells());
        from_first_.plan(first->layout, first->own_cells(), given->own_cells());
        apart_ = std::move(on_callers_boxes);
    } else {
        given->allocate(true, true);
        hierarchy.levels.replace(0, std::move(on_callers_boxes));
        first = given;
    }
    near_ghosts.plan_nearest(first->layout, first->storage);
}

const char *Finest::read(const Matrix &a, bool may_share_rows) {
    if (const char *obstacle = obstacle_in(a.stencil)) {
        return obstacle;
    }
    MatrixRows rows(a, given->layout, boxes);
    if (const char *obstacle =
            read_conductances(rows, *given, may_share_rows && apart_ == nullptr, factors)) {
        return obstacle;
    }
    const Arrays &from = given->arrays;
    const Arrays &to = first->arrays;
    if (apart_ != nullptr) {
        to_first_.run(from.excess, to.excess);
    }
    if (apart_ != nullptr && factors.is_weighted) {
        to_first_.run(from.unweight, to.unweight);
    }
    SharedRows::expose_borders(first->storage, to);
    for (int axis = 0; axis < 3; ++axis) {
        if (given->layout.bounds.size(axis) == 1) {
            continue;
        }
        if (apart_ != nullptr) {
            to_first_.run(from.face[axis], to.face[axis]);
        }
        first->ghosts.run(to.face[axis], to.face[axis]);
    }
    return nullptr;
}

} // namespace hypre_ep::compact

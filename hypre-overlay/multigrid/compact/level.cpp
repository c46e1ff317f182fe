// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/level.hpp"

namespace hypre_ep::compact {

void Level::allocate(bool with_ghosts) {
    storage.allocate(
        layout, [](const Region &cells) { return cells; },
        [&](const Region &cells) { return with_ghosts ? layout.with_ghosts(cells) : cells; },
        storage.is_on_device ? 7 : 6, true);
    arrays = {{storage.array(0), storage.array(1), storage.array(5)},
              storage.array(2),
              storage.array(3),
              storage.array(4),
              storage.array(6)};
    if (with_ghosts) {
        ghosts.plan(layout, own_cells(), stored_cells());
    }
}

void Level::link(const Coarsening &coarsening, const Level &coarse) {
    const auto of_cells = [&](const Region &cells) { return coarsening.parents(cells); };
    const auto of_stored = [&](const Region &cells) { return of_cells(layout.with_ghosts(cells)); };
    aggregates = make<Aggregates>();
    Aggregates &own = *aggregates;
    own.coarsening = coarsening;
    // Either way, the aggregates of a half row lie side by side.
    own.storage.allocate(layout, of_cells, of_stored, 1, coarsening.shift[0] == 0);
    own.are_shared = std::any_of(layout.boxes.begin(), layout.boxes.end(), [&](const RankBox &box) {
        return of_cells(box.cells).cells() != coarsening.begun_in(box.cells).cells();
    });
    own.to_coarse.plan(coarse.layout, {layout, own.storage, of_cells}, coarse.stored_cells());
    own.from_coarse.plan(coarse.layout, coarse.own_cells(), {layout, own.storage, of_stored});
}

void Level::send_aggregates(const Level &coarse, float *array) const {
    if (aggregates->are_shared) {
        coarse.storage.clear(array);
    }
    aggregates->to_coarse.run(aggregates->values(), array, aggregates->are_shared);
}

} // namespace hypre_ep::compact

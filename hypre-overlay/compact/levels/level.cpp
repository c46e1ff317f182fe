// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

void Level::allocate(bool with_ghosts, bool is_finest) {
    // On the host, an array that is never written takes no memory.
    const int count = (is_finest ? 9 : 6) + (layout.is_on_device ? 1 : 0);
    storage.allocate(
        layout, same_cells,
        [&](const Region &cells) { return with_ghosts ? layout.with_ghosts(cells) : cells; }, count,
        true);
    int used = 0;
    const auto next = [&] { return storage.array(used++); };
    arrays.b = next();
    arrays.x = next();
    arrays.direction = is_finest ? next() : nullptr;
    arrays.inverse = next();
    // Rows of the finest level's other coefficients may be shared.
    storage.advise_huge_pages(0, is_finest ? used : count);
    arrays.face[0] = next();
    arrays.excess = is_finest ? next() : arrays.x;
    arrays.face[1] = next();
    arrays.face[2] = next();
    arrays.unweight = is_finest ? next() : nullptr;
    arrays.smoothed = layout.is_on_device ? next() : nullptr;
    if (with_ghosts) {
        ghosts.plan(layout, own_cells(), {layout, storage, [&](const Region &cells) {
                                              return layout.with_ghosts(cells);
                                          }});
    }
    for (int colour = 0; with_ghosts && !layout.has_deep_ghosts && colour < 2; ++colour) {
        ghosts_of_colour[colour].plan_nearest(
            layout, storage, layout.has_odd_period() ? Transfer::both_colours : colour);
    }
}

void Level::advise_huge_pages_for_coefficients() const {
    storage.advise_huge_pages(4, layout.bounds.size(2) > 1 ? 4 : 3);
}

void Level::allocate_aggregates(const Coarsening &by) {
    aggregates = make<Aggregates>();
    aggregates->coarsening = by;
    // Either way, the aggregates of a half row lie side by side.
    aggregates->storage.allocate(
        layout, [&](const Region &cells) { return by.parents(cells); },
        [&](const Region &cells) { return by.parents(layout.cells_of_a_pass(cells)); },
        Aggregates::arrays, by.shift[0] == 0);
}

void Level::link(const Level &coarse) {
    Aggregates &own = *aggregates;
    const Coarsening &coarsening = own.coarsening;
    const auto of_cells = [&](const Region &cells) { return coarsening.parents(cells); };
    const auto of_stored = [&](const Region &cells) {
        return of_cells(layout.cells_of_a_pass(cells));
    };
    own.storage.advise_huge_pages(0, Aggregates::arrays);
    own.are_shared = std::any_of(layout.boxes.begin(), layout.boxes.end(), [&](const RankBox &box) {
        return of_cells(box.cells).cells() != coarsening.begun_in(box.cells).cells();
    });
    own.to_coarse.plan(coarse.layout, {layout, own.storage, of_cells},
                       {coarse.layout, coarse.storage,
                        [&](const Region &cells) { return coarse.layout.cells_of_a_pass(cells); }});
    own.from_coarse.plan(coarse.layout, coarse.own_cells(), {layout, own.storage, of_stored});
}

void Level::allocate_doubles() {
    storage.allocate_doubles(2); // b and x
    if (aggregates != nullptr) {
        aggregates->storage.allocate_doubles(1);
    }
    if (split_cells != nullptr) {
        split_cells->residuals.allocate_doubles();
    }
}

} // namespace hypre_ep::compact

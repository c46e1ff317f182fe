// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/hierarchy.hpp"

#include "ep/compact/levels/coarsening.hpp"
#include "ep/compact/levels/graph/coarsening.hpp"
#include "ep/compact/levels/splits.hpp"

#include <cmath>

namespace hypre_ep::compact {

void Hierarchy::coarsen() {
    graphs.clear();
    for (size_t number = 0;; ++number) {
        Level &fine = *levels[number];
        const Coarsening by = complete(fine);
        const bool splits = !by.is_none() && has_splits(fine, by);
        fine.split_cells.reset();
        if (splits || number + 1 == levels.size() || !(fine.aggregates->coarsening == by)) {
            while (levels.size() > number + 1) {
                levels.remove(levels.back());
            }
            if (by.is_none()) {
                fine.aggregates.reset();
                break;
            }
            fine.allocate_aggregates(by);
            if (splits) {
                mark_splits(fine, by);
                coarsen_into_graphs(fine, least_cells, graphs);
                break;
            }
            Level &coarse = levels.add();
            coarse.layout.coarsen(fine.layout, by, {least_cells});
            coarse.allocate(true, false);
            fine.link(coarse);
        }
        sum_level(fine, *levels[number + 1]);
    }
    plan_visits();
}

void Hierarchy::allocate_doubles() const {
    for (Level *level : levels) {
        level->allocate_doubles();
    }
    for (GraphLevel *level : graphs) {
        level->allocate_doubles();
    }
}

// Rough coefficients need second visits. One saves a share of the iterations, so a level gets it if
// the repeated work, with all below, is less than that share of an iteration.
void Hierarchy::plan_visits() {
    constexpr double most_share = 0.35;
    constexpr double least_shrinking = 2.5; // since the last such level
    constexpr int most_repeated_levels = 3; // each doubles the messages of those below
    // In units of a structured cell's visit.
    constexpr double work_of_a_link = 0.2; // in one sweep
    struct Visit {
        int *count;
        double nodes;
        double work;
    };
    Array<Visit> below;
    double cells = finest_cells;
    for (size_t number = 1; number < levels.size(); ++number) {
        const int(&shift)[3] = levels[number - 1]->aggregates->coarsening.shift;
        cells /= 1 << (shift[0] + shift[1] + shift[2]);
        below.push_back({&levels[number]->visits, cells, cells});
    }
    for (size_t number = 0; number + 1 < graphs.size(); ++number) {
        GraphLevel &level = *graphs[number];
        // Where few nodes are joined, one sweep smooths enough.
        level.sweeps = 3 * graphs[number + 1]->nodes > level.nodes ? 1 : 2;
        below.push_back({&level.visits, level.nodes, level.links * level.sweeps * work_of_a_link});
    }
    // A few splits, as along a solid's edge, do not make it so.
    const bool is_rough = std::any_of(graphs.begin(), graphs.end(), [](const GraphLevel *level) {
        return level->extra_nodes > 16 + 0.01 * level->nodes;
    });
    double rest = 0;
    for (const Visit &visit : below) {
        rest += visit.work;
    }
    double total = 2 * finest_cells + rest; // with the Krylov loop's steps
    double last_nodes = finest_cells;
    int repeated = 0;
    for (const Visit &visit : below) {
        const double added = std::ldexp(rest, repeated);
        const bool repeats = is_rough && repeated < most_repeated_levels &&
                             least_shrinking * visit.nodes <= last_nodes &&
                             added <= most_share * total;
        *visit.count = repeats ? 2 : 1;
        if (repeats) {
            ++repeated;
            total += added;
            last_nodes = visit.nodes;
        }
        rest -= visit.work;
    }
    for (size_t number = 1; number < levels.size(); ++number) {
        levels[number - 1]->aggregates->weight = correction_weight(levels[number]->visits);
    }
}

} // namespace hypre_ep::compact

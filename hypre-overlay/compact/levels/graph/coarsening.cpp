// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/graph/coarsening.hpp"

#include "ep/compact/levels/graph/bottom.hpp"
#include "ep/compact/levels/graph/split_blocks.hpp"

namespace hypre_ep::compact {
namespace {

// Collective. `crowding` is a guess of the nodes in each cell. `copies` become those of `fine`'s
// aggregates.
void build(const Blocks &fine, double least_nodes, double crowding, Graph &graph, GraphLevel &level,
           NodeCopies &copies) {
    Layout &layout = graph.layout;
    // Cells without nodes cost something too.
    const double least_cells = least_nodes / std::max(crowding, 1.0 / 16);
    // A graph exchanges its ghosts more often than it moves its values, so it is quicker to
    // regroup.
    layout.coarsen(fine.layout, fine.by, {least_cells, 1.3}, true);
    graph.assemble(fine, crowding);
    const double here[] = {static_cast<double>(graph.own_nodes),
                           static_cast<double>(graph.links.size()),
                           static_cast<double>(graph.extra_nodes)};
    double totals[3];
    mpi::sum(here, totals, 3, layout.comm);
    level.nodes = totals[0];
    level.links = totals[1];
    level.extra_nodes = totals[2];
    level.is_bottom = level.nodes == 0 ||
                      (level.nodes <= most_bottom_nodes && layout.volume() <= most_bottom_cells);
    if (level.is_bottom && level.nodes > 0 && layout.busy_ranks > 1) {
        layout.coarsen(fine.layout, fine.by, {0, 0, true}, true);
        graph.assemble(fine, crowding);
    }
    graph.connect();
    graph.copy({fine.layout, [&](const Region &cells) { return fine.by.parents(cells); }}, copies);
}

// The way down leaves the last group no residual, and the way up begins by overwriting it.
void link(const Graph &graph, const GraphLevel &fine, const Coarsening &by,
          const NodeCopies &copies, GraphLevel &coarse) {
    Array<int> parents;
    parents.resize(fine.own_places);
    std::fill(parents.begin(), parents.end(), coarse.zero_place);
    graph.for_each_node([&](size_t box, Int i, Int j, Int k, Int node) {
        if (const int slot = graph.slots[node]; slot >= 0) {
            const NodeTable::Cell *block =
                copies.table[box].at(i >> by.shift[0], j >> by.shift[1], k >> by.shift[2]);
            parents[fine.places[node]] = coarse.place_of(block->first + slot);
        }
    });
    parents.resize(fine.groups.back().first);
    const Domain &domain = graph.layout;
    coarse.restricted.of_first.assign(parents, coarse.zero_place, domain.is_on_device);
    coarse.plan(domain, copies, coarse.restricted.exchange);
}

} // namespace

void coarsen_into_graphs(Level &last, double least_nodes, OwnedList<GraphLevel> &levels) {
    Owned<Graph> graph = make<Graph>();
    {
        const SplitBlocks fine(last);
        NodeCopies of_own;
        NodeCopies of_stored;
        GraphLevel &first = levels.add();
        build(fine, least_nodes, 1, *graph, first, of_own);
        graph->copy({fine.layout,
                     [&](const Region &cells) {
                         return fine.by.parents(fine.layout.cells_of_a_pass(cells));
                     }},
                    of_stored);
        first.arrange(*graph);
        fine.link(of_own, of_stored, first);
    }
    // Each level joins at least the nodes of its strongest link, or halves the grid.
    while (!levels.back()->is_bottom) {
        GraphLevel &above = *levels.back();
        const Coarsening by = choose_axes(graph->strength, graph->layout.comm);
        graph->form_aggregates(by);
        Owned<Graph> next = make<Graph>();
        NodeCopies copies;
        GraphLevel &level = levels.add();
        build(GraphBlocks(*graph, by), least_nodes, above.nodes / graph->layout.cells, *next, level,
              copies);
        level.arrange(*next);
        link(*graph, above, by, copies, level);
        above.places.assign_zeros(0);
        graph = std::move(next);
    }
}

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
// A level's matrix as a list of links for each node, on the host. Only the set-up uses this form.
// Own nodes are numbered box by box and cell by cell, and copies of other ranks' nodes follow.
#pragma once

#include "ep/compact/levels/graph/block_sums.hpp"
#include "ep/compact/levels/transfer.hpp"

namespace hypre_ep::compact {

// The nodes of some cells, whoever owns them.
struct NodeCopies {
    NodeTable table;
    Array<RankPlace> sent; // by their numbers
    Array<RankPlace> received;
};

class Graph {
public:
    // Collective. Makes this rank's nodes from `fine`'s aggregates, once the layout is set. It
    // makes room for a few times `crowding` in each cell.
    void assemble(const Blocks &fine, double crowding);
    // Collective. Numbers the nodes of the `wanted` cells.
    void copy(const BoxList &wanted, NodeCopies &copies);
    // Collective. Fetches the neighbours, and turns the links' sums into conductances.
    void connect();
    // Collective. Sets the slots, and leaves each node the excess that its aggregate keeps.
    void form_aggregates(const Coarsening &by);

    // Collective. Appends the neighbours' values to those of the own nodes.
    template <class T>
    void fetch_neighbours(Array<T> &values) const {
        exchange_arrays(layout, near.sent, near.received, values,
                        [&](const RankPlace &node, Array<T> &message) {
                            message.push_back(values[node.place]);
                        });
    }

    Span<Link> links_of(Int node) const {
        return {links.data() + first_link[node], links.data() + first_link[node + 1]};
    }

    // Calls `visit(box, i, j, k, node)` for each own node.
    template <class Visit>
    void for_each_node(const Visit &visit) const {
        size_t box = 0;
        for (const RankBox &own : layout.own()) {
            const View<NodeTable::Cell> cells = near.table[box];
            for_each_ijk(own.cells, [&](Int i, Int j, Int k) {
                const auto [first, count] = *cells.at(i, j, k);
                for (Int node = first; node < first + count; ++node) {
                    visit(box, i, j, k, node);
                }
            });
            ++box;
        }
    }

    Layout layout; // aligned
    Int own_nodes = 0;
    Int extra_nodes = 0; // of those, beyond the first of each cell
    Int all_nodes = 0;   // with the copies
    Array<Node> nodes;
    Array<Int> first_link;
    Array<Link> links;
    NodeCopies near;        // the boxes, and the cells beside them
    double strength[3]{};   // for choose_axes
    Array<float> strongest; // of each node's links
    Array<int> slots;       // in the next level, or -1; also of the neighbours

private:
    void copy(const BoxList &wanted, NodeCopies &copies, bool is_near);
    void reduce_excess(const Array<Int> &members);

    Array<float> aggregate_links_;
};

class GraphBlocks final : public Blocks {
public:
    GraphBlocks(Graph &graph, const Coarsening &coarsening)
        : Blocks(graph.layout, coarsening), graph_(graph) {}

    void add(size_t box, const Region &cells, BlockSums &sums) const override;

private:
    const Graph &graph_;
};

} // namespace hypre_ep::compact

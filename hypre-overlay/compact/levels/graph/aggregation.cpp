// SPDX-License-Identifier: Apache-2.0 OR MIT
// A graph's side of the way to the next level.
#include "ep/compact/levels/graph/graph.hpp"
#include "ep/compact/levels/joining.hpp"
#include "ep/compact/levels/stencil.hpp"

namespace hypre_ep::compact {

// A node that has most of its aggregate's links lies at its centre, and so keeps more than a cell
// would. A body that touches a wall would otherwise lose its hold, a little on each level.
void Graph::reduce_excess(const Array<Int> &members) {
    const auto sum_of_links = [&](Int node) {
        float sum = 0;
        for (const Link &link : links_of(node)) {
            sum += link.conductance;
        }
        return sum;
    };
    aggregate_links_.resize(members.size());
    std::fill(aggregate_links_.begin(), aggregate_links_.end(), 0.0F);
    for (const Int node : members) {
        aggregate_links_[std::max(slots[node], 0)] += sum_of_links(node);
    }
    for (const Int node : members) {
        if (float &excess = nodes[node].excess; excess > 0 && slots[node] >= 0) {
            using One = BlockSums::One;
            constexpr float regular = 3.3F; // halves the excess of a wall's cell in a whole block
            const float own = sum_of_links(node);
            const float off_centre = 1 - own / aggregate_links_[slots[node]];
            const double resistance = regular * off_centre * off_centre / own;
            excess = std::max(kept_excess(One{{excess}}, One{{strongest[node]}}).part[0],
                              static_cast<float>(excess / (1 + excess * resistance)));
        }
    }
}

[[gnu::flatten]] void Graph::form_aggregates(const Coarsening &by) {
    constexpr unsigned lower_sides = 0x5555;
    slots.resize(all_nodes); // room for the neighbours'
    slots.resize(own_nodes);
    Array<Int> members;
    Array<float> most;
    Array<InnerFace> faces;
    Array<int> found;
    size_t box = 0;
    for (const RankBox &own : layout.own()) {
        const View<NodeTable::Cell> cells = near.table[box++];
        for_each_ijk(by.parents(own.cells), [&](Int pi, Int pj, Int pk) {
            const Region block = by.children({{pi, pj, pk}, {pi, pj, pk}}).intersection(own.cells);
            size_t count = 0;
            size_t most_faces = 0;
            const auto for_each_cell = [&](const auto &visit) {
                for_each_ijk(block, [&](Int i, Int j, Int k) {
                    const NodeTable::Cell cell = *cells.at(i, j, k);
                    visit(i, j, k, cell.first, cell.first + cell.count);
                });
            };
            for_each_cell([&](Int /*i*/, Int /*j*/, Int /*k*/, Int first, Int end) {
                count += end - first;
                most_faces += first_link[end] - first_link[first];
            });
            members.resize(count);
            most.resize(count);
            found.resize(count);
            faces.resize(most_faces);
            InnerFace *face = faces.data();
            int member = 0;
            bool has_excess = false;
            // The faces name the graph's nodes at first, and the slots are the members' numbers.
            for_each_cell([&](Int i, Int j, Int k, Int first, Int end) {
                const unsigned taken =
                    ~sides_leaving_block(layout.bounds, by, i, j, k) & lower_sides;
                for (Int node = first; node < end; ++node, ++member) {
                    slots[node] = member;
                    members[member] = node;
                    has_excess = has_excess || nodes[node].excess > 0;
                    most[member] = strongest[node];
                    for (const Link &link : links_of(node)) {
                        *face = {link.conductance, static_cast<int>(link.other()), member};
                        face += taken >> link.side() & 1;
                    }
                }
            });
            std::for_each(faces.data(), face,
                          [&](InnerFace &one) { one.first = slots[one.first]; });
            join_nodes(member, most.data(), faces.data(), static_cast<int>(face - faces.data()),
                       found.data());
            for (size_t at = 0; at < count; ++at) {
                slots[members[at]] = found[at];
            }
            if (has_excess) {
                reduce_excess(members);
            }
        });
    }
    fetch_neighbours(slots);
}

void GraphBlocks::add(size_t box, const Region &cells, BlockSums &sums) const {
    for_each_ijk(cells, [&](Int i, Int j, Int k) {
        const auto [first, count] = *graph_.near.table[box].at(i, j, k);
        const unsigned staying = ~sides_leaving_block(layout.bounds, by, i, j, k);
        for (Int node = first; node < first + count; ++node) {
            if (const int slot = graph_.slots[node]; slot >= 0) {
                sums.add_node(slot, corner_of(i, j, k), graph_.nodes[node].excess,
                              graph_.strongest[node]);
                for (const Link &link : graph_.links_of(node)) {
                    const Side side = link.side() | (staying >> link.side() & 1) * in_cell;
                    if (const int other = graph_.slots[link.other()];
                        other != slot || link.side() < in_cell) {
                        sums.add_link(slot, {other, side, link.conductance});
                    }
                }
            }
        }
    });
}

} // namespace hypre_ep::compact

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/graph/level.hpp"

#include "ep/compact/levels/graph/bottom.hpp"

#include <numeric>

namespace hypre_ep::compact {
namespace {

// Red cells come first and black ones last. Along an odd period the last cell has the first one's
// parity, so such cells get two colours of their own.
class Colours {
public:
    explicit Colours(const Domain &domain) {
        for (int axis = 0; axis < 3; ++axis) {
            const bool has_seam = domain.periodic[axis] && is_odd(domain.bounds.size(axis));
            seam_[axis] = has_seam ? domain.bounds.hi[axis] : -1;
            count = has_seam ? 4 : count;
        }
    }

    int of(Int i, Int j, Int k) const {
        const int parity = static_cast<int>((i ^ j ^ k) & 1);
        return ((i == seam_[0]) != (j == seam_[1])) != (k == seam_[2]) ? 1 + parity
                                                                       : parity * (count - 1);
    }

    int count = 2;

private:
    Int seam_[3]{};
};

} // namespace

// Within a colour, linked nodes of one cell take different turns. Most nodes have the turn 0, which
// begins the first colour and ends the last. Within a group, rows of one length lie together.
void GraphLevel::sort_into_groups(const Graph &graph, const Array<int> &colour_of, int colours) {
    constexpr int lengths = 32;
    Array<int> &keys = places;
    Array<int> turn_of(graph.own_nodes);
    int turns = 1;
    graph.for_each_node([&](size_t box, Int i, Int j, Int k, Int node) {
        const Span<Link> row = graph.links_of(node);
        int &turn = turn_of[node];
        const auto has_turn = [&](const Link &link) {
            return link.side() >= in_cell && link.other() < node && turn_of[link.other()] == turn;
        };
        while (node != graph.near.table[box].at(i, j, k)->first &&
               std::any_of(row.begin(), row.end(), has_turn)) {
            turns = std::max(turns, ++turn + 1);
        }
    });
    Array<int> next(static_cast<size_t>(colours) * turns * lengths);
    for (Int node = 0; node < graph.own_nodes; ++node) {
        const int colour = colour_of[node];
        const int turn = colour + 1 < colours ? turn_of[node] : turns - 1 - turn_of[node];
        keys[node] = (colour * turns + turn) * lengths +
                     std::min(static_cast<int>(graph.first_link[node + 1] - graph.first_link[node]),
                              lengths - 1);
        ++next[keys[node]];
    }
    own_places = 0;
    for (int group = 0; group < colours * turns; ++group) {
        const int first = own_places;
        for (int length = 0; length < lengths; ++length) {
            own_places += std::exchange(next[group * lengths + length], own_places);
        }
        own_places = (own_places + slice_nodes - 1) / slice_nodes * slice_nodes;
        groups.push_back({first, own_places, group / turns});
    }
    for (int &key : keys) {
        key = next[key]++;
    }
    places.resize(colour_of.size());
    for (int colour = 0, place = own_places; colour < colours; ++colour) {
        for (size_t node = graph.own_nodes; node < places.size(); ++node) {
            if (colour_of[node] == colour) {
                places[node] = place++;
            }
        }
    }
}

void GraphLevel::fill_slices(const Graph &graph, bool on_device) {
    const int slices = own_places / slice_nodes;
    Array<int> first_column(slices + 1);
    for (Int node = 0; node < graph.own_nodes; ++node) {
        int &width = first_column[places[node] / slice_nodes + 1];
        width =
            std::max(width, static_cast<int>(graph.first_link[node + 1] - graph.first_link[node]));
    }
    for (int slice = 0; slice < slices; ++slice) {
        first_column[slice + 1] += first_column[slice];
    }
    // A short row is filled up with links of no conductance to its own node.
    Array<SliceColumn> columns(first_column[slices]);
    advise_huge_pages(columns.data(), columns.size() * sizeof(SliceColumn));
    for (int slice = 0; slice < slices; ++slice) {
        for (int at = first_column[slice]; at < first_column[slice + 1]; ++at) {
            std::iota(columns[at].other, columns[at].other + slice_nodes, slice * slice_nodes);
        }
    }
    Array<float> diagonals(size_t{2} * own_places);
    for (Int node = 0; node < graph.own_nodes; ++node) {
        const int place = places[node];
        SliceColumn *column = columns.data() + first_column[place / slice_nodes];
        float diagonal = diagonals[place] = graph.nodes[node].excess;
        for (const Link &link : graph.links_of(node)) {
            column->other[place % slice_nodes] = places[link.other()];
            column->conductance[place % slice_nodes] = link.conductance;
            diagonal += link.conductance;
            ++column;
        }
        diagonals[own_places + place] = inverse_or_zero(diagonal);
    }
    first_column_.take(first_column, on_device);
    columns_.take(columns, on_device);
    diagonals_.take(diagonals, on_device);
}

void GraphLevel::arrange(const Graph &graph) {
    const bool on_device = graph.layout.is_on_device;
    places.resize(graph.all_nodes);
    places.resize(graph.own_nodes);
    if (is_bottom) {
        Array<double> inverse;
        invert(graph, places, inverse);
        dense_inverse.take(inverse, on_device);
        own_places = static_cast<int>(graph.own_nodes);
    } else {
        const Colours colours(graph.layout);
        Array<int> colour_of(graph.own_nodes);
        graph.for_each_node([&](size_t /*box*/, Int i, Int j, Int k, Int node) {
            colour_of[node] = colours.of(i, j, k);
        });
        graph.fetch_neighbours(colour_of);
        sort_into_groups(graph, colour_of, colours.count);
        to_copies_ = own_places - static_cast<int>(graph.own_nodes);
        fill_slices(graph, on_device);
        for (int colour = 0; colour < colours.count; ++colour) {
            plan(graph.layout, graph.near, ghosts.add(), &colour_of, colour);
        }
    }
    zero_place = place_of(graph.all_nodes);
    vectors_.assign_zeros(size_t{3} * (zero_place + 1), on_device);
}

void GraphLevel::allocate_doubles() {
    vectors_.allocate_doubles();
    for (NodeExchange *exchange : ghosts) {
        exchange->buffer.allocate_doubles();
    }
    restricted.exchange.buffer.allocate_doubles();
    if (interpolated != nullptr) {
        interpolated->exchange.buffer.allocate_doubles();
    }
}

void GraphLevel::plan(const Domain &domain, const NodeCopies &copies, NodeExchange &exchange,
                      const Array<int> *colours, int colour) const {
    const auto is_wanted = [=](const RankPlace &node) {
        return colours == nullptr || (*colours)[node.place] == colour;
    };
    Array<int> owned;
    Array<RankPlace> in_buffer;
    Array<RankPlace> of_copies;
    for (const RankPlace &node : copies.sent) {
        if (is_wanted(node)) {
            in_buffer.push_back({node.rank, static_cast<Int>(owned.size())});
            owned.push_back(place_of(node.place));
        }
    }
    for (const RankPlace &node : copies.received) {
        if (is_wanted(node)) {
            of_copies.push_back({node.rank, place_of(node.place)});
        }
    }
    exchange.buffer.assign_zeros(owned.size(), domain.is_on_device);
    exchange.owned.assign(owned, own_places, domain.is_on_device);
    exchange.to_copies.plan(domain, in_buffer, of_copies);
    if (colours == nullptr) {
        exchange.to_owners.plan(domain, of_copies, in_buffer);
    }
}

} // namespace hypre_ep::compact

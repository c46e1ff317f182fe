// SPDX-License-Identifier: Apache-2.0 OR MIT
// Eliminating a node hands its links and excess on to its neighbours. Nothing is subtracted, so the
// last pivot of a singular part is exactly zero, and any other is accurate however small.
#include "ep/compact/levels/graph/bottom.hpp"

#include <numeric>

namespace hypre_ep::compact {

void invert(const Graph &graph, Array<int> &places, Array<double> &inverse) {
    const size_t count = graph.own_nodes;
    Array<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) {
        return std::pair(graph.strongest[a], a) < std::pair(graph.strongest[b], b);
    });
    for (size_t place = 0; place < count; ++place) {
        places[order[place]] = static_cast<int>(place);
    }
    // Row by row: the excess on the diagonal, and the links to later nodes after it.
    Array<double> rows(count * count);
    for (size_t place = 0; place < count; ++place) {
        rows[place * count + place] = graph.nodes[order[place]].excess;
        for (const Link &link : graph.links_of(order[place])) {
            rows[place * count + places[link.other()]] += link.conductance;
        }
    }
    // Each row becomes one over its pivot, and the later nodes' shares in its value.
    for (size_t node = 0; node < count; ++node) {
        double *row = &rows[node * count];
        const double pivot = std::accumulate(row + node, row + count, 0.0);
        for (size_t other = node + 1; other < count; ++other) {
            if (row[other] > 0) {
                const double share = row[other] /= pivot;
                double *later = &rows[other * count];
                later[other] += share * row[node];
                for (size_t third = other + 1; third < count; ++third) {
                    later[third] += share * row[third];
                }
            }
        }
        row[node] = inverse_or_zero(pivot);
    }
    inverse.assign_zeros(count * count);
    for (size_t node = count; node-- > 0;) {
        const double *row = &rows[node * count];
        double *result = &inverse[node * count];
        for (size_t other = node + 1; other < count; ++other) {
            for (size_t third = node + 1; row[other] > 0 && third < count; ++third) {
                result[third] += row[other] * inverse[other * count + third];
            }
        }
        result[node] = row[node];
        for (size_t other = node + 1; other < count; ++other) {
            result[node] += row[other] * result[other];
            inverse[other * count + node] = result[other];
        }
    }
}

} // namespace hypre_ep::compact

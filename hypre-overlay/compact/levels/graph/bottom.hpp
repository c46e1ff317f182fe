// SPDX-License-Identifier: Apache-2.0 OR MIT
// The direct solver of the last graph level.
#pragma once

#include "ep/compact/levels/graph/graph.hpp"

namespace hypre_ep::compact {

constexpr double most_bottom_nodes = 96;
constexpr double most_bottom_cells = 4096; // with the holes, since one rank takes them all

// Gives each node its place, and finds the matrix's inverse in that order. In a singular part, it
// holds the node with the strongest link at zero.
void invert(const Graph &graph, Array<int> &places, Array<double> &inverse);

} // namespace hypre_ep::compact

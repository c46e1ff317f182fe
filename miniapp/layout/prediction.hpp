// SPDX-License-Identifier: Apache-2.0 OR MIT
// What a layout would send in one halo exchange of the finest level, and how evenly it is loaded.
#pragma once

#include "miniapp/input/input.hpp"

namespace miniapp {

struct Traffic {
    long long messages = 0; // hypre sends one from each rank to each neighbouring rank
    long long bytes = 0;
};

struct ExchangeTraffic {
    Traffic between_ranks;
    Traffic between_processes;
    Traffic between_nodes;
    long long busiest_process = 0; // its sends and receives that leave it
};

struct Prediction {
    long long most_cells = 0; // on one rank
    long long idle_ranks = 0;
    double imbalance = 1; // the most cells over the mean
    ExchangeTraffic faces;
    ExchangeTraffic all_neighbours;
    // The paper's estimate for the busiest process: 9 sends and 9 receives for each face of a patch
    // that touches another process.
    long long paper_messages = 0;
};

// Consecutive processes share a node.
Prediction predict(const Input &input);

} // namespace miniapp

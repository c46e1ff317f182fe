// SPDX-License-Identifier: Apache-2.0 OR MIT
// A problem and a way to run it, with each trait drawn independently of the others.
#pragma once

#include "tests/support/layouts.hpp"

struct Switches {
    int merge_boxes = 1;
    int merge_copies = 1;
    int fused = 1;
    bool single = false;
    const char *cycle = "stock";
    int gather_cells = 128;
    int gather_ranks = 8;
    int team_size = 1;
    int huge_pages = 1;
    const char *overlap = "auto";
    const char *emulation = "off";
    const char *progress = "auto";

    // For the calling endpoint or process.
    void apply() const;
};

struct Trial {
    Problem problem;
    Switches switches;
    Layout layout; // empty for plain processes
    bool traps = false;
    Switches other_switches{};
    unsigned other_processes = 0; // one bit for each that takes those

    std::string describe() const;
};

Trial draw_trial(unsigned seed);

// With the compact cycle, and with jumps, scaled rows and larger grids too.
Trial draw_compact_trial(unsigned seed);

// With a tiny mass term beside a large contrast, or with cell widths graded over many decades.
Trial draw_nearly_singular_trial(unsigned seed);

bool has_period_that_turns_odd(const Problem &problem);

// Changes what would crash or hang stock.
void keep_within_stocks_reach(Problem &problem);

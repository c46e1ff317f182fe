// SPDX-License-Identifier: Apache-2.0 OR MIT
// Everything that a run needs to know, resolved from the file and the options.
#pragma once

#include "miniapp/grid.hpp"
#include "miniapp/parameters.hpp"

namespace miniapp {

// What the hypre that was linked can do.
struct Library {
    std::string version;
    bool patched = false;
    bool cuda = false;
};

struct Input {
    std::string file;
    Grid grid;
    Parameters parameters;
    std::string problem = "laplace";
    bool symmetric = true;
    bool zero_guess = false;
    bool reassemble = true; // call Assemble on a rewritten matrix, which Uintah does not
    int timesteps = 3;

    int endpoints = 1;
    int team_size = 1;
    bool pin = true;

    bool device = false;
    bool gpu_aware_mpi = false;

    bool dry_run = false;
    std::string json;

    // Choices made for the user, to be shown with the result.
    std::vector<std::string> notes;
};

} // namespace miniapp

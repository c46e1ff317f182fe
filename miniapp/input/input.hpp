// SPDX-License-Identifier: Apache-2.0 OR MIT
// Everything that a run needs to know, resolved from the file and the options.
#pragma once

#include "miniapp/geometry/grid.hpp"
#include "miniapp/input/parameters.hpp"
#include "miniapp/input/physics.hpp"

#include <optional>

namespace miniapp {

constexpr int max_threads = 1024;
constexpr int max_timesteps = 1'000'000;
constexpr int max_planned_ranks = 1 << 20;
constexpr int max_checkerboard_patches = 1 << 20; // every process lists them all

// What the hypre that was linked can do.
struct Library {
    std::string version;
    std::string flags; // empty for a hypre that was built elsewhere
    bool patched = false;
    bool cuda = false;
    bool openmp = false;
    bool sparse_msg = true;
};

// A matrix or vector that hypre printed: one file for each rank that wrote it.
struct PrintedFiles {
    struct File {
        std::string path;
        std::vector<Box> boxes;
    };

    std::string prefix; // empty if there is none
    std::vector<File> files;
};

struct Input {
    std::string file;
    int level = 0;
    Grid grid;
    Parameters parameters;
    std::string problem = "laplace";
    Physics physics;
    bool writes_matrix_once = false; // or else as often as updateCoefFrequency says
    bool symmetric = true;
    bool zero_guess = false;
    bool reassemble = true; // call Assemble on a rewritten matrix, which Uintah does not
    int timesteps = 3;

    PrintedFiles matrix;
    PrintedFiles rhs;
    std::string capture_folder;  // one solve's; its files then stand in `matrix`
    bool captured_guess = false; // takes the place of zero
    Index captured_periods{};
    bool captured_constants = false;
    std::optional<int> captured_iterations;
    int solves_per_setup = 1;
    double converge_to = 0; // in a loop around a captured cycle, unless it is 0
    int dimensions = 3;
    std::vector<Index> printed_stencil;
    std::vector<Index> zero_entries; // they make it a stencil that multigrid takes

    std::string assignment = "blocks";
    int endpoints = 1;
    std::optional<Index> endpoint_shape;
    int team_size = 1;
    bool pin = true;

    std::string cycle = "stock";
    std::string precision = "double";
    bool tuned = false;
    bool device = false;
    bool gpu_aware_mpi = false;

    bool dry_run = false;
    int planned_processes = 0; // for a dry run; 0 is as launched
    int planned_nodes = 0;
    bool ping_pong = false;
    bool timers = false;
    int output_interval = 1;
    std::string json;
    std::string print_folder; // for the first solve's matrix and right-hand side, if not empty

    // Choices made for the user, to be shown with the result.
    std::vector<std::string> notes;

    bool is_printed() const { return !matrix.prefix.empty(); }
    bool is_captured() const { return !capture_folder.empty(); }

    bool matrix_changes() const {
        return problem == "plume" || problem == "scaled" || physics.variable_density;
    }

    std::vector<Index> stencil() const {
        std::vector<Index> offsets = is_printed() ? printed_stencil : uintahs_stencil();
        offsets.insert(offsets.end(), zero_entries.begin(), zero_entries.end());
        return offsets;
    }

    // It has the centre, then along each axis the neighbour above (if stored) and below.
    std::vector<Index> uintahs_stencil() const {
        std::vector<Index> offsets(1);
        for (int axis = 0; axis < 3; ++axis) {
            if (!symmetric) {
                offsets.emplace_back()[axis] = 1;
            }
            offsets.emplace_back()[axis] = -1;
        }
        return offsets;
    }

    // A capture does not name its program, but shows its habits.
    bool may_be_uintahs() const {
        return !is_printed() ||
               (printed_stencil == uintahs_stencil() && !parameters.is_cycle &&
                !parameters.has_own_loop && !parameters.uses_preconditioned_norm());
    }
};

} // namespace miniapp

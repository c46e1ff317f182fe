// SPDX-License-Identifier: Apache-2.0 OR MIT
// The state that belongs to an endpoint, or to the process outside any endpoint.
#pragma once

#include "ep/include/HYPRE_parallel_for.h"
#include "ep/runtime/globals.h"
#include "ep/runtime/owned.hpp"
#include "ep/runtime/profile.hpp"

#include <atomic>

namespace hypre_ep {

class Team;

namespace device {
class BufferPool;
}

constexpr int max_team_size = 1024;
constexpr int max_gather_cells = 4096;

enum class Progress { automatic, multiple, funneled };
enum class Overlap { automatic, always, never };
enum class Answer { automatic, yes, no };
enum class Emulation { off, staged, direct };

// What a new endpoint inherits.
struct Settings {
    bool merge_boxes = true;
    bool merge_copies = true;
    bool fused = true;
    bool compact_cycle = false;
    bool single_precision = false;
    bool huge_pages = true;
    bool report = false;
    bool summary = false;
    char capture_folder[1024] = "";
    char capture_solves[256] = "1";
    Progress progress = Progress::automatic;
    Emulation emulation = Emulation::off;
    Answer mpi_gpu_support = Answer::automatic;
    Overlap overlap = Overlap::automatic;
    int gather_cells = 128;
    int gather_ranks = 64;
    int wait_seconds = 60;
    int team_size = 1;
    HYPRE_ParallelFor parallel_for = nullptr;
    int parallel_for_width = 1;
    void *parallel_for_context = nullptr;
};

struct Context {
    hypre_EPGlobals globals{}; // first, so that hypre_ep_globals also points to the Context
    Settings settings;
    std::atomic<long long> solves{0}; // of the whole job, while they are captured
    Profile profile;
    MadeOnDemand<Team> team;
    MadeOnDemand<device::BufferPool> buffers;
};

Context &process_context();

inline Context *attached_context() {
    return reinterpret_cast<Context *>(hypre_ep_globals);
}

inline Context &current_context() {
    Context *attached = attached_context();
    return attached != nullptr ? *attached : process_context();
}

inline const Settings &settings() {
    return current_context().settings;
}

// Reads the environment once, and raises the error flag if it holds a bad value.
void check_environment();

// Gives a new endpoint the process's settings and its own globals.
void inherit_from_process(Context &context);

void release_context(Context &context);

} // namespace hypre_ep

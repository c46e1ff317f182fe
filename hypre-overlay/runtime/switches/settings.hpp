// SPDX-License-Identifier: Apache-2.0 OR MIT
// The values of the switches.
#pragma once

#include "ep/runtime/platform.hpp"

namespace hypre_ep {

constexpr int max_team_size = 1024;
constexpr int max_gather_cells = 4096;

enum class Progress { automatic, multiple, funneled };
enum class Overlap { automatic, always, never };
enum class Answer { automatic, yes, no };
enum class Emulation { off, staged, direct };

// As in HYPRE_parallel_for.h.
using LoopBody = void (*)(Int begin, Int end, void *data);
using ParallelFor = void (*)(Int count, LoopBody body, void *data, void *context);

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
    int gather_ranks = 8;
    int wait_seconds = 60;
    int team_size = 1;
    ParallelFor parallel_for = nullptr;
    int parallel_for_width = 1;
    void *parallel_for_context = nullptr;
};

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The public calls that override the environment's switches.
#include "_hypre_utilities.h"
#include "ep/include/HYPRE_switches.h"
#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/switches/switches.hpp"

using namespace hypre_ep;
using namespace hypre_ep::switches;

namespace {

template <class Switch>
HYPRE_Int set_text(const Switch &which, const char *setter, const char *text) {
    return which.take(text, current_context().settings)
               ? hypre_error_flag
               : raise_argument_error(1, "%s takes %s, not '%s'", setter, which.in_prose,
                                      text != nullptr ? text : "NULL");
}

template <class T>
HYPRE_Int set_number(const Number<T> &which, const char *setter, HYPRE_Int value) {
    return which.take(wide(value), current_context().settings)
               ? hypre_error_flag
               : raise_argument_error(1, "%s takes %s, not %lld", setter, which.in_prose,
                                      wide(value));
}

} // namespace

HYPRE_Int HYPRE_SetMergeBoxes(HYPRE_Int merge) {
    return set_number(flag(&Settings::merge_boxes), __func__, merge);
}

HYPRE_Int HYPRE_SetMergeCopies(HYPRE_Int merge) {
    return set_number(flag(&Settings::merge_copies), __func__, merge);
}

HYPRE_Int HYPRE_SetEmulateDevice(const char *emulation) {
    return set_text(emulations, __func__, emulation);
}

HYPRE_Int HYPRE_SetMPIGpuSupport(const char *support) {
    return set_text(mpi_gpu_support, __func__, support);
}

HYPRE_Int HYPRE_SetFused(HYPRE_Int fused) {
    return set_number(flag(&Settings::fused), __func__, fused);
}

HYPRE_Int HYPRE_SetCycle(const char *cycle) {
    return set_text(cycles, __func__, cycle);
}

HYPRE_Int HYPRE_SetPrecision(const char *precision) {
    return set_text(precisions, __func__, precision);
}

HYPRE_Int HYPRE_SetProgress(const char *progress) {
    return set_text(progress_modes, __func__, progress);
}

HYPRE_Int HYPRE_SetWaitSeconds(HYPRE_Int seconds) {
    return set_number(wait_seconds, __func__, seconds);
}

HYPRE_Int HYPRE_SetOverlap(const char *overlap) {
    return set_text(overlaps, __func__, overlap);
}

HYPRE_Int HYPRE_SetGatherCells(HYPRE_Int cells) {
    return set_number(gather_cells, __func__, cells);
}

HYPRE_Int HYPRE_SetGatherRanks(HYPRE_Int ranks) {
    return set_number(gather_ranks, __func__, ranks);
}

HYPRE_Int HYPRE_SetHugePages(HYPRE_Int huge_pages) {
    return set_number(flag(&Settings::huge_pages), __func__, huge_pages);
}

HYPRE_Int HYPRE_SetReport(HYPRE_Int report) {
    if (report == 1 && !settings().report) {
        restart_report();
    }
    return set_number(flag(&Settings::report), __func__, report);
}

HYPRE_Int HYPRE_SetSummary(HYPRE_Int summary) {
    note_summary(summary != 0);
    return set_number(flag(&Settings::summary), __func__, summary);
}

HYPRE_Int HYPRE_SetCapture(const char *folder) {
    return set_text(capture_folder, __func__, folder);
}

HYPRE_Int HYPRE_SetCaptureSolves(const char *solves) {
    return set_text(capture_solves, __func__, solves);
}

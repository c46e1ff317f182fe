// SPDX-License-Identifier: Apache-2.0 OR MIT
// The process's settings come from the environment; the setters override them.
#include "ep/include/HYPRE_switches.h"
#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/switches/solve_list.hpp"
#include "ep/runtime/switches/unknown_variables.hpp"
#include "ep/runtime/threads.hpp"

#include <cstdlib>
#include <cstring>

// NOLINTNEXTLINE(misc-use-internal-linkage): hypre's C files read it
int hypre_ep_summary_was_asked_for = 0; // by any endpoint

namespace hypre_ep {
namespace {

Context process;
Once environment_read;
bool environment_is_bad = false;

// Every variable is read through this, so the list is complete.
constexpr size_t max_variables = 32;
const char *variables[max_variables];
size_t variable_count = 0;
std::atomic<bool> names_checked{false};

const char *read_variable(const char *name) {
    variables[variable_count++] = name;
    return getenv(name);
}

template <class T>
bool take_number(const char *text, long low, long high, T &value) {
    char *end = nullptr;
    const long number = strtol(text, &end, 10);
    const bool fits = *end == '\0' && number >= low && number <= high;
    if (fits) {
        value = static_cast<T>(number);
    }
    return fits;
}

// An unset or empty variable, like a bad one, leaves the default.
template <class T>
void read_number(const char *name, long low, long high, T &value) {
    const char *text = read_variable(name);
    if (text != nullptr && *text != '\0' && !take_number(text, low, high, value)) {
        environment_is_bad = true;
        raise_error("%s is '%s', but must be a whole number from %ld to %ld", name, text, low,
                    high);
    }
}

// A switch that takes one of a few words.
template <class T, size_t Count>
struct Choice {
    T Settings::*setting;
    const char *words[Count]; // in the order of their values
    const char *in_prose;

    bool take(const char *text, Settings &settings) const {
        for (size_t i = 0; text != nullptr && i < Count; ++i) {
            if (strcmp(text, words[i]) == 0) {
                settings.*setting = static_cast<T>(i);
                return true;
            }
        }
        return false;
    }
};

// These two serve any switch with take() and in_prose.
template <class Switch>
void read_text(const Switch &which, const char *name) {
    const char *text = read_variable(name);
    if (text != nullptr && *text != '\0' && !which.take(text, process.settings)) {
        environment_is_bad = true;
        raise_error("%s is '%.200s', but must be %s", name, text, which.in_prose);
    }
}

template <class Switch>
HYPRE_Int set_text(const Switch &which, const char *setter, const char *text) {
    return which.take(text, current_context().settings)
               ? hypre_error_flag
               : raise_argument_error(1, "%s takes %s, not '%s'", setter, which.in_prose,
                                      text != nullptr ? text : "NULL");
}

constexpr Choice<bool, 2> cycles{
    &Settings::compact_cycle, {"stock", "compact"}, "stock or compact"};
constexpr Choice<bool, 2> precisions{
    &Settings::single_precision, {"double", "single"}, "double or single"};
constexpr Choice<Progress, 3> progress_modes{
    &Settings::progress, {"auto", "multiple", "funneled"}, "auto, multiple or funneled"};
constexpr Choice<Emulation, 3> emulations{
    &Settings::emulation, {"off", "staged", "direct"}, "off, staged or direct"};
constexpr Choice<Answer, 3> mpi_gpu_support{
    &Settings::mpi_gpu_support, {"auto", "yes", "no"}, "auto, yes or no"};
constexpr Choice<Overlap, 3> overlaps{
    &Settings::overlap, {"auto", "always", "never"}, "auto, always or never"};

// A switch that takes a count.
struct Count {
    int Settings::*setting;
    int low;
    int high;

    void read(const char *name) const { read_number(name, low, high, process.settings.*setting); }

    HYPRE_Int set(const char *setter, HYPRE_Int value) const {
        if (value < low || value > high) {
            return raise_argument_error(1, "%s takes %d to %d, not %lld", setter, low, high,
                                        wide(value));
        }
        current_context().settings.*setting = static_cast<int>(value);
        return hypre_error_flag;
    }
};

constexpr Count wait_seconds{&Settings::wait_seconds, 0, 1000000};
// Together these keep a gathered level's values within a message's 32-bit length.
constexpr Count gather_cells{&Settings::gather_cells, 0, max_gather_cells};
constexpr Count gather_ranks{&Settings::gather_ranks, 2, 1024};

// A switch that takes a text of limited length.
template <size_t Size>
struct Text {
    char (Settings::*setting)[Size];
    bool (*is_valid)(const char *);
    const char *in_prose;

    bool take(const char *text, Settings &settings) const {
        const bool fits = text != nullptr && strlen(text) < Size && is_valid(text);
        if (fits) {
            memcpy(settings.*setting, text, strlen(text) + 1);
        }
        return fits;
    }
};

constexpr Text<sizeof Settings::capture_folder> capture_folder{
    &Settings::capture_folder, [](const char *) { return true; }, "a path of under 1024 bytes"};
constexpr Text<sizeof Settings::capture_solves> capture_solves{
    &Settings::capture_solves, [](const char *text) { return SolveList(text).is_valid(); },
    "a list like 1,5,10-12"};

struct ReportOrSummary {
    static constexpr const char *in_prose = "0, 1 or summary";

    static bool take(const char *text, Settings &settings) {
        settings.summary = strcmp(text, "summary") == 0;
        return settings.summary || take_number(text, 0, 1, settings.report);
    }
};

void note_summary(bool is_on) {
    __atomic_fetch_or(&hypre_ep_summary_was_asked_for, is_on ? 1 : 0, __ATOMIC_RELAXED);
}

void read_environment() {
    read_text(cycles, "HYPRE_EP_CYCLE");
    read_text(precisions, "HYPRE_EP_PRECISION");
    read_text(progress_modes, "HYPRE_EP_PROGRESS");
    read_text(emulations, "HYPRE_EP_EMULATE_DEVICE");
    read_text(mpi_gpu_support, "HYPRE_EP_MPI_GPU_SUPPORT");
    read_text(overlaps, "HYPRE_EP_OVERLAP");
    wait_seconds.read("HYPRE_EP_WAIT_SECONDS");
    gather_cells.read("HYPRE_EP_GATHER_CELLS");
    gather_ranks.read("HYPRE_EP_GATHER_RANKS");
    read_number("HYPRE_EP_FUSED", 0, 1, process.settings.fused);
    read_number("HYPRE_EP_HUGE_PAGES", 0, 1, process.settings.huge_pages);
    read_number("HYPRE_EP_MERGE_BOXES", 0, 1, process.settings.merge_boxes);
    read_number("HYPRE_EP_MERGE_COPIES", 0, 1, process.settings.merge_copies);
    read_text(ReportOrSummary(), "HYPRE_EP_REPORT");
    note_summary(process.settings.summary);
    read_text(capture_folder, "HYPRE_EP_CAPTURE");
    read_text(capture_solves, "HYPRE_EP_CAPTURE_SOLVES");
    read_number("HYPRE_EP_TEAM_SIZE", 1, max_team_size, process.settings.team_size);
}

bool mpi_has_started() {
    int started = 1;
#ifndef HYPRE_SEQUENTIAL
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    started = started != 0 && ended == 0 ? 1 : 0;
#endif
    return started != 0;
}

HYPRE_Int set_flag(const char *setter, HYPRE_Int value, bool Settings::*flag) {
    if (value != 0 && value != 1) {
        return raise_argument_error(1, "%s takes 0 or 1, not %lld", setter, wide(value));
    }
    current_context().settings.*flag = value == 1;
    return hypre_error_flag;
}

} // namespace

Context &process_context() {
    environment_read.run(read_environment);
    return process;
}

} // namespace hypre_ep

using namespace hypre_ep;

void hypre_ep::check_environment() {
    process_context();
    if (environment_is_bad) {
        hypre_error(HYPRE_ERROR_GENERIC);
    }
    if (!names_checked.load() && attached_context() == nullptr && mpi_has_started() &&
        !names_checked.exchange(true)) {
        warn_of_unknown_variables(variables, variable_count);
    }
}

HYPRE_Int HYPRE_SetMergeBoxes(HYPRE_Int merge) {
    return set_flag(__func__, merge, &Settings::merge_boxes);
}

HYPRE_Int HYPRE_SetMergeCopies(HYPRE_Int merge) {
    return set_flag(__func__, merge, &Settings::merge_copies);
}

HYPRE_Int HYPRE_SetEmulateDevice(const char *emulation) {
    return set_text(emulations, __func__, emulation);
}

HYPRE_Int HYPRE_SetMPIGpuSupport(const char *support) {
    return set_text(mpi_gpu_support, __func__, support);
}

HYPRE_Int HYPRE_SetFused(HYPRE_Int fused) {
    return set_flag(__func__, fused, &Settings::fused);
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
    return wait_seconds.set(__func__, seconds);
}

HYPRE_Int HYPRE_SetOverlap(const char *overlap) {
    return set_text(overlaps, __func__, overlap);
}

HYPRE_Int HYPRE_SetGatherCells(HYPRE_Int cells) {
    return gather_cells.set(__func__, cells);
}

HYPRE_Int HYPRE_SetGatherRanks(HYPRE_Int ranks) {
    return gather_ranks.set(__func__, ranks);
}

HYPRE_Int HYPRE_SetHugePages(HYPRE_Int huge_pages) {
    return set_flag(__func__, huge_pages, &Settings::huge_pages);
}

HYPRE_Int HYPRE_SetReport(HYPRE_Int report) {
    if (report == 1 && !settings().report) {
        restart_report();
    }
    return set_flag(__func__, report, &Settings::report);
}

HYPRE_Int HYPRE_SetSummary(HYPRE_Int summary) {
    note_summary(summary != 0);
    return set_flag(__func__, summary, &Settings::summary);
}

HYPRE_Int HYPRE_SetCapture(const char *folder) {
    return set_text(capture_folder, __func__, folder);
}

HYPRE_Int HYPRE_SetCaptureSolves(const char *solves) {
    return set_text(capture_solves, __func__, solves);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The values that each switch takes. Each has take(text, settings), and those values in prose.
#pragma once

#include "ep/runtime/switches/settings.hpp"
#include "ep/runtime/switches/solve_list.hpp"

#include <cstdlib>
#include <cstring>

namespace hypre_ep::switches {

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

// A switch that takes a whole number.
template <class T>
struct Number {
    T Settings::*setting;
    long low;
    long high;
    const char *in_prose;

    bool take(long long number, Settings &settings) const {
        const bool fits = number >= low && number <= high;
        settings.*setting = fits ? static_cast<T>(number) : settings.*setting;
        return fits;
    }

    bool take(const char *text, Settings &settings) const {
        char *end = nullptr;
        const long long number = strtoll(text, &end, 10);
        return *end == '\0' && take(number, settings);
    }
};

constexpr Number<bool> flag(bool Settings::*setting) {
    return {setting, 0, 1, "0 or 1"};
}

constexpr Number<int> team_size{&Settings::team_size, 1, max_team_size, "1 to 1024"};
constexpr Number<int> wait_seconds{&Settings::wait_seconds, 0, 1000000, "0 to 1000000"};
// Together these keep a gathered level's values within a message's 32-bit length.
constexpr Number<int> gather_cells{&Settings::gather_cells, 0, max_gather_cells, "0 to 4096"};
constexpr Number<int> gather_ranks{&Settings::gather_ranks, 2, 1024, "2 to 1024"};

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
        return settings.summary || flag(&Settings::report).take(text, settings);
    }
};

} // namespace hypre_ep::switches

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/switches/environment.hpp"

#include "ep/runtime/memory.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/switches/switches.hpp"

#include <cctype>
#include <cstring>
#include <numeric>
#include <string_view>
#include <strings.h>

extern "C" char **environ; // NOLINT(readability-redundant-declaration): POSIX names no header

namespace hypre_ep {
namespace {

constexpr std::string_view prefix = "HYPRE_EP_";

// The project's scripts read these.
constexpr std::string_view not_for_the_library[] = {"HYPRE_EP_BUILD", "HYPRE_EP_CACHE"};

template <class Visit>
void for_each_variable(const Visit &visit) {
    using namespace switches;
    visit("HYPRE_EP_CYCLE", cycles);
    visit("HYPRE_EP_PRECISION", precisions);
    visit("HYPRE_EP_PROGRESS", progress_modes);
    visit("HYPRE_EP_EMULATE_DEVICE", emulations);
    visit("HYPRE_EP_MPI_GPU_SUPPORT", mpi_gpu_support);
    visit("HYPRE_EP_OVERLAP", overlaps);
    visit("HYPRE_EP_WAIT_SECONDS", wait_seconds);
    visit("HYPRE_EP_GATHER_CELLS", gather_cells);
    visit("HYPRE_EP_GATHER_RANKS", gather_ranks);
    visit("HYPRE_EP_FUSED", flag(&Settings::fused));
    visit("HYPRE_EP_HUGE_PAGES", flag(&Settings::huge_pages));
    visit("HYPRE_EP_MERGE_BOXES", flag(&Settings::merge_boxes));
    visit("HYPRE_EP_MERGE_COPIES", flag(&Settings::merge_copies));
    visit("HYPRE_EP_REPORT", ReportOrSummary());
    visit("HYPRE_EP_CAPTURE", capture_folder);
    visit("HYPRE_EP_CAPTURE_SOLVES", capture_solves);
    visit("HYPRE_EP_TEAM_SIZE", team_size);
}

// Levenshtein's, with `typed` in any letter case.
size_t edit_distance(std::string_view typed, std::string_view name) {
    Array<size_t> row(name.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : typed) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i) {
            const size_t replaced = diagonal + (toupper(letter) == name[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

bool is_first_process() {
    return mpi::rank(mpi::world()) == 0;
}

} // namespace

bool read_environment(Settings &settings) {
    bool is_good = true;
    for_each_variable([&](const char *name, const auto &which) {
        const char *text = getenv(name);
        if (text != nullptr && *text != '\0' && !which.take(text, settings)) {
            is_good = false;
            raise_error("%s is '%.200s', but must be %s", name, text, which.in_prose);
        }
    });
    return is_good;
}

void warn_of_unknown_variables() {
    Array<const char *> known;
    for_each_variable([&](const char *name, const auto & /*which*/) { known.push_back(name); });
    for (char **entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        const std::string_view name(*entry, strcspn(*entry, "="));
        if (strncasecmp(*entry, prefix.data(), prefix.size()) != 0 ||
            std::count(known.begin(), known.end(), name) > 0 ||
            std::count(std::begin(not_for_the_library), std::end(not_for_the_library), name) > 0 ||
            !is_first_process()) {
            continue;
        }
        const char *nearest =
            *std::min_element(known.begin(), known.end(), [=](auto one, auto other) {
                return edit_distance(name, one) < edit_distance(name, other);
            });
        warn("%.*s is not a known variable and has no effect; the nearest is %s",
             static_cast<int>(name.size()), name.data(), nearest);
    }
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/switches/unknown_variables.hpp"

#include "ep/runtime/memory.hpp"
#include "ep/runtime/messages.hpp"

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
    HYPRE_Int rank = 0;
    hypre_MPI_Comm_rank(hypre_MPI_COMM_WORLD, &rank);
    return rank == 0;
}

} // namespace

void warn_of_unknown_variables(const char *const *known, size_t count) {
    for (char **entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        const std::string_view name(*entry, strcspn(*entry, "="));
        if (strncasecmp(*entry, prefix.data(), prefix.size()) != 0 ||
            std::count(known, known + count, name) > 0 ||
            std::count(std::begin(not_for_the_library), std::end(not_for_the_library), name) > 0 ||
            !is_first_process()) {
            continue;
        }
        const char *nearest = *std::min_element(known, known + count, [=](auto one, auto other) {
            return edit_distance(name, one) < edit_distance(name, other);
        });
        warn("%.*s is not a known variable and has no effect; the nearest is %s",
             static_cast<int>(name.size()), name.data(), nearest);
    }
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The process's settings come from the environment; the setters override them.
#include "ep/include/HYPRE_switches.h"
#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/threads.hpp"

#include <cstdlib>
#include <cstring>

namespace hypre_ep {
namespace {

Context process;
Once environment_read;
bool environment_is_bad = false;

// An unset or empty variable, like a bad one, leaves the default.
template <class T>
void read_number(const char *name, long low, long high, T &value) {
    const char *text = getenv(name);
    if (text == nullptr || *text == '\0') {
        return;
    }
    char *end = nullptr;
    const long number = strtol(text, &end, 10);
    if (*end != '\0' || number < low || number > high) {
        environment_is_bad = true;
        raise_error("%s is '%s', but must be a whole number from %ld to %ld", name, text, low,
                    high);
        return;
    }
    value = static_cast<T>(number);
}

bool read_precision(const char *text, Settings &settings) {
    const bool single = strcmp(text, "single") == 0;
    if (!single && strcmp(text, "double") != 0) {
        return false;
    }
    settings.single_precision = single;
    return true;
}

void read_environment() {
    const char *precision = getenv("HYPRE_EP_PRECISION");
    if (precision != nullptr && *precision != '\0' &&
        !read_precision(precision, process.settings)) {
        environment_is_bad = true;
        raise_error("HYPRE_EP_PRECISION is '%s', but must be double or single", precision);
    }
    read_number("HYPRE_EP_FUSED", 0, 1, process.settings.fused);
    read_number("HYPRE_EP_MERGE_BOXES", 0, 1, process.settings.merge_boxes);
    read_number("HYPRE_EP_REPORT", 0, 1, process.settings.report);
    read_number("HYPRE_EP_TEAM_SIZE", 1, max_team_size, process.settings.team_size);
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

void hypre_EPCheckEnvironment() {
    process_context();
    if (environment_is_bad) {
        hypre_error(HYPRE_ERROR_GENERIC);
    }
}

HYPRE_Int HYPRE_SetMergeBoxes(HYPRE_Int merge) {
    return set_flag(__func__, merge, &Settings::merge_boxes);
}

HYPRE_Int HYPRE_SetFused(HYPRE_Int fused) {
    return set_flag(__func__, fused, &Settings::fused);
}

HYPRE_Int HYPRE_SetPrecision(const char *precision) {
    if (precision == nullptr || !read_precision(precision, current_context().settings)) {
        return raise_argument_error(1, "%s takes double or single, not '%s'", __func__,
                                    precision != nullptr ? precision : "NULL");
    }
    return hypre_error_flag;
}

HYPRE_Int HYPRE_SetReport(HYPRE_Int report) {
    return set_flag(__func__, report, &Settings::report);
}

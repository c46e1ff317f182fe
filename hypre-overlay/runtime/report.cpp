// SPDX-License-Identifier: Apache-2.0 OR MIT
// The lines of HYPRE_EP_REPORT. An application may solve thousands of times, so each comes once.
#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/summary.hpp"
#include "ep/runtime/threads.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iterator>

namespace hypre_ep {
namespace {

// Hashes of the latest lines.
struct Printed {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    uint64_t hashes[512]{};
    size_t count = 0;
} printed;

bool is_new(const char *text, size_t length) {
    uint64_t hash = 0xcbf29ce484222325; // FNV-1a
    for (size_t i = 0; i < length; ++i) {
        hash = (hash ^ static_cast<unsigned char>(text[i])) * 0x100000001b3;
    }
    const Lock lock(&printed.mutex);
    const size_t capacity = std::size(printed.hashes);
    if (std::count(printed.hashes, printed.hashes + std::min(printed.count, capacity), hash) > 0) {
        return false;
    }
    printed.hashes[printed.count++ % capacity] = hash;
    return true;
}

// A line is known by its text up to the first of `stops`.
void report(Comm comm, const char *stops, const char *format, va_list arguments) {
    Int rank = -1;
    if (settings().report) {
        rank = mpi::rank(comm);
    }
    const bool is_summarised = summary::is_kept_here(comm);
    if (rank != 0 && !is_summarised) {
        return;
    }
    char text[max_message_length];
    vsnprintf(text, sizeof text, format, arguments);
    if (!is_new(text, strcspn(text, stops))) {
        return;
    }
    if (rank == 0) {
        fprintf(stderr, "hypre-ep: %s\n", text);
    }
    if (is_summarised) {
        summary::add_path(text);
    }
}

} // namespace

void report_once(Comm comm, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(comm, "", format, arguments);
    va_end(arguments);
}

void report_first_figures(Comm comm, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(comm, "0123456789", format, arguments);
    va_end(arguments);
}

void restart_report() {
    const Lock lock(&printed.mutex);
    printed.count = 0;
}

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/context.hpp"

#include "ep/runtime/switches/environment.hpp"
#include "ep/runtime/threads.hpp"

// NOLINTNEXTLINE(misc-use-internal-linkage): hypre's C files read it
int hypre_ep_summary_was_asked_for = 0; // by any endpoint

namespace hypre_ep {
namespace {

Context process;
Once environment_read;
bool environment_is_bad = false;
std::atomic<bool> names_checked{false};

} // namespace

void note_summary(bool is_on) {
    __atomic_fetch_or(&hypre_ep_summary_was_asked_for, is_on ? 1 : 0, __ATOMIC_RELAXED);
}

Context &process_context() {
    environment_read.run([] {
        environment_is_bad = !read_environment(process.settings);
        note_summary(process.settings.summary);
    });
    return process;
}

void check_environment() {
    process_context();
    if (environment_is_bad) {
        flag_error(0);
    }
    if (!names_checked.load() && attached_context() == nullptr && mpi::is_running() &&
        !names_checked.exchange(true)) {
        warn_of_unknown_variables();
    }
}

} // namespace hypre_ep

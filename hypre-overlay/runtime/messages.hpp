// SPDX-License-Identifier: Apache-2.0 OR MIT
// Errors and reports. hypre prints its own errors only if configured to; these always show.
#pragma once

#include "ep/runtime/platform.hpp"

namespace hypre_ep {

constexpr size_t max_message_length = 2048;

// For "%lld", whatever Int is.
template <class T>
long long wide(T value) {
    return static_cast<long long>(value);
}

// Both set the error flag and return it.
[[gnu::format(printf, 1, 2)]] Int raise_error(const char *format, ...);
[[gnu::format(printf, 2, 3)]] Int raise_argument_error(int argument, const char *format, ...);

[[gnu::format(printf, 1, 2)]] void warn(const char *format, ...);

// For a failed message: hypre ignores the result of its MPI calls, so going on would compute with
// garbage. Like MPI's default error handler, this ends the job.
[[noreturn, gnu::format(printf, 1, 2)]] void abort_job(const char *format, ...);

// MPI counts in 32 bits. Ends the job if a message is too long for that.
Int message_bytes(long long values, size_t value_size);

// Prints one line on rank 0, if HYPRE_EP_REPORT is on and the process has not printed it yet.
[[gnu::format(printf, 2, 3)]] void report_once(Comm comm, const char *format, ...);
// The same, but only the text before the first figure tells lines apart.
[[gnu::format(printf, 2, 3)]] void report_first_figures(Comm comm, const char *format, ...);
// Lets every line be printed again.
void restart_report();

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Errors and reports. hypre prints its own errors only if configured to; these always show.
#pragma once

#include "_hypre_utilities.h"

namespace hypre_ep {

// For "%lld", whatever HYPRE_Int is.
template <class T>
long long wide(T value) {
    return static_cast<long long>(value);
}

// Both set the error flag and return it.
[[gnu::format(printf, 1, 2)]] HYPRE_Int raise_error(const char *format, ...);
[[gnu::format(printf, 2, 3)]] HYPRE_Int raise_argument_error(int argument, const char *format, ...);

[[gnu::format(printf, 1, 2)]] void warn(const char *format, ...);

// For a failed message: hypre ignores the result of its MPI calls, so going on would compute with
// garbage. Like MPI's default error handler, this ends the job.
[[noreturn, gnu::format(printf, 1, 2)]] void abort_job(const char *format, ...);

// Prints one line on rank 0, if HYPRE_EP_REPORT is on.
[[gnu::format(printf, 2, 3)]] void report_once(MPI_Comm comm, const char *format, ...);

} // namespace hypre_ep

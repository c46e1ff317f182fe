// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/messages.hpp"

#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace hypre_ep {
namespace {

// One write for each line keeps the lines of different threads apart.
void print_line(const char *kind, const char *format, va_list arguments) {
    char text[max_message_length];
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "hypre-ep: %s%s\n", kind, text);
}

} // namespace

Int raise_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("error: ", format, arguments);
    va_end(arguments);
    return flag_error(0);
}

Int raise_argument_error(int argument, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("error: ", format, arguments);
    va_end(arguments);
    return flag_error(argument);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("warning: ", format, arguments);
    va_end(arguments);
}

void abort_job(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("fatal error: ", format, arguments);
    va_end(arguments);
    fflush(nullptr);
    mpi::abort();
    _Exit(EXIT_FAILURE); // without MPI, Abort returns
}

Int message_bytes(long long values, size_t value_size) {
    if (values < 0 || values > wide(INT_MAX / value_size)) {
        abort_job("a message between two ranks would exceed MPI's limit of %d bytes; use more "
                  "ranks, so that each has less surface",
                  INT_MAX);
    }
    return static_cast<Int>(values * value_size);
}

} // namespace hypre_ep

// The C++ runtime would define this, for the tables of abstract classes.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak, gnu::visibility("hidden")]] void __cxa_pure_virtual() {
    hypre_ep::abort_job("an interface was called while its object was being made or destroyed");
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Patched against stock, on all of the test's processes.
#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include <HYPRE_switches.h>
#include <cstdio>
#include <unistd.h>

// Stock's PCG broke down in its first iteration, and reports a residual that it never computed.
// Ours may go on, and must then give the true one.
inline bool lacks_residual(const Outcome &stock) {
    return stock.error != 0 && stock.residual == 0;
}

inline void check_same_answer(const Outcome &expected, const Outcome &actual) {
    if (lacks_residual(expected)) {
        CHECK(actual.reports_true_residual);
        return;
    }
    CHECK(actual.iterations == expected.iterations);
    CHECK(actual.error == expected.error);
    CHECK(((actual.error != 0 && actual.reports_true_residual) ||
           std::abs(actual.residual - expected.residual) <= 1e-6 * expected.residual + 1e-11));
    CHECK(difference(expected, actual) < 1e-8);
}

inline Outcome by_stock(const Problem &problem) {
    return on_processes([&](MPI_Comm comm) { return stock::solve(problem, comm); });
}

// After a failure stock's GMRES reports its own estimate, which is wrong if the cycle keeps state.
inline Outcome with_residual_checked(const Problem &problem, Outcome outcome) {
    const double truth = problem.true_residual(outcome.values);
    outcome.reports_true_residual = std::isfinite(truth)
                                        ? std::abs(outcome.residual - truth) <= 1e-6 * truth + 1e-13
                                        : !std::isfinite(outcome.residual) && outcome.error != 0;
    return outcome;
}

// In a layout of endpoints, or on the processes.
inline Outcome by_patched(const Problem &problem, const Layout &layout = {}) {
    const auto solve = [&](MPI_Comm comm) { return patched::solve(problem, comm); };
    return with_residual_checked(problem, layout.empty() ? on_processes(solve)
                                                         : on_endpoints(layout, solve));
}

// What rank 0 prints during `work`, for every rank to read.
inline std::string messages_of(const std::function<void()> &work, FILE *stream = stderr) {
    fflush(stream);
    FILE *capture = tmpfile();
    const int original = dup(fileno(stream));
    dup2(fileno(capture), fileno(stream));
    work();
    fflush(stream);
    dup2(original, fileno(stream));
    close(original);

    std::string text(1 << 14, '\0');
    const ssize_t length = pread(fileno(capture), text.data(), text.size() - 1, 0);
    fclose(capture);
    REQUIRE(length >= 0);
    MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
    return text.substr(0, text.find('\0'));
}

inline std::string report_of(const std::function<void()> &work) {
    return messages_of([&] {
        HYPRE_SetReport(1);
        work();
        HYPRE_SetReport(0);
    });
}

inline bool mentions(const std::string &text, const std::string &part) {
    return text.find(part) != std::string::npos;
}

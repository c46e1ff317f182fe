// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs many cases in one job, each from the state of a new process.
#define CATCH_CONFIG_RUNNER
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include <cstdio>
#include <unistd.h>

#ifdef CATCH2_VERSION_3
#include <catch2/catch_all.hpp>
using Listener = Catch::EventListenerBase;
#else
using Listener = Catch::TestEventListenerBase;
#endif

namespace {

// A rank that leaves a case early can leave the others waiting for ever.
constexpr unsigned seconds_for_a_case = 600;

int passed = 0;
int failed = 0;

template <class... Values>
void print_once(const char *format, Values... values) {
    if (world_rank() == 0) {
        printf(format, values...);
        fflush(stdout);
    }
}

class CaseRunner : public Listener {
public:
    using Listener::Listener;

    void testCaseStarting(const Catch::TestCaseInfo &info) override {
        print_once("%s: ", info.name.c_str());
        alarm(seconds_for_a_case);
        start_ = MPI_Wtime();
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        int is_ok = stats.totals.assertions.allOk() ? 1 : 0;
        MPI_Allreduce(MPI_IN_PLACE, &is_ok, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
        ++(is_ok != 0 ? passed : failed);
        print_once("%s, %.1f s\n", is_ok != 0 ? "ok" : "FAILED", MPI_Wtime() - start_);

        hypre_ep::process_context().settings = {};
        hypre_ep::process_context().team.reset();
        hypre_ep::counters = {};
        HYPRE_ClearAllErrors();
    }

private:
    double start_ = 0;
};

} // namespace

CATCH_REGISTER_LISTENER(CaseRunner)

int main(int argc, char **argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    HYPRE_Initialize();
    const double start = MPI_Wtime();
    Catch::Session session;
    session.configData().warnings = Catch::WarnAbout::NoAssertions;
    const int status = session.run(argc, argv);
    print_once("%d passed, %d failed in %.1fs\n", passed, failed, MPI_Wtime() - start);
    HYPRE_Finalize();
    MPI_Finalize();
    return status == 0 && passed > 0 ? 0 : 1;
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

#include <HYPRE_utilities.h>
#include <cstdio>
#include <string>
#include <vector>

namespace {

int list_names(int argc, char **argv) {
#ifdef CATCH2_VERSION_3
    std::vector<const char *> arguments{argv[0], "--list-tests", "--verbosity", "quiet"};
#else
    std::vector<const char *> arguments{argv[0], "--list-test-names-only"};
#endif
    arguments.insert(arguments.end(), argv + 2, argv + argc);
    Catch::Session().run(static_cast<int>(arguments.size()), arguments.data());
    return 0;
}

} // namespace

int main(int argc, char **argv) {
    if (argc > 1 && std::string(argv[1]) == "--names") {
        return list_names(argc, argv);
    }
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    HYPRE_Initialize();
    Catch::Session session;
    session.configData().warnings = Catch::WarnAbout::NoAssertions;
    // The other ranks may be waiting for this one.
    if (session.run(argc, argv) != 0) {
        fflush(stdout);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    HYPRE_Finalize();
    MPI_Finalize();
    return 0;
}

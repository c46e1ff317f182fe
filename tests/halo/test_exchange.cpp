// SPDX-License-Identifier: Apache-2.0 OR MIT
// A package's first exchange takes the stock path, so it is the reference for the later ones.
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/halo.hpp"

#include "ep/runtime/counters.hpp"

#include <HYPRE_parallel_for.h>
#include <HYPRE_switches.h>

TEST_CASE("a planned exchange copies and accumulates as the stock path does") {
    HYPRE_SetMergeBoxes(0);
    HYPRE_SetTeamSize(2);
    for (unsigned seed = 0; seed < 120; ++seed) {
        Problem problem = random_grid(seed, 1 + static_cast<int>(seed % 3), 30);
        if (seed % 5 == 0) {
            problem.boxes.push_back(problem.boxes.front());
            problem.owners.push_back(problem.owners.back());
        }
        INFO(problem.describe());
        // Reversed, many ghosts meet in one cell.
        const int action = static_cast<int>(seed % 2);
        const Halo halo(problem, MPI_COMM_WORLD, action);
        const Values expected = halo.exchanged(action);
        CHECK((halo.exchanged(action) == expected));
    }

    const Problem large = cube_problem(40);
    const Halo halo(large, MPI_COMM_WORLD, 0);
    const Values expected = halo.exchanged(0);
    const long long threaded = hypre_ep::counters.threaded_loops;
    CHECK((halo.exchanged(0) == expected));
    CHECK(hypre_ep::counters.threaded_loops == threaded + 3);
}

TEST_CASE("after the first, an exchange takes three loops and allocates nothing") {
    HYPRE_SetMergeBoxes(0);
    const Problem problem = cube_problem(16);
    const Halo halo(problem, MPI_COMM_WORLD, 0);
    Values values = halo.fresh();
    const auto cost_of_exchange = [&] {
        const std::pair before{hypre_ep::counters.loops, allocations()};
        hypre_FinalizeCommunication(halo.start(values, 0));
        return std::pair{hypre_ep::counters.loops - before.first, allocations() - before.second};
    };
    const auto first = cost_of_exchange();
    CHECK(first.first > 100);
    CHECK(first.second > 0);
    CHECK((cost_of_exchange() == std::pair{3LL, 0L}));
}

TEST_CASE("exchanges between endpoints stop allocating") {
    const Problem problem = cube_problem(40);
    CHECK(holds_on_endpoints({2, 2}, [&](MPI_Comm comm, int, int) {
        const Halo halo(problem, comm, 0);
        Values values = halo.fresh();
        const long before = allocations();
        for (int round = 0; round < 300; ++round) {
            hypre_FinalizeCommunication(halo.start(values, 0));
        }
        // The first exchange, and room for messages that come early.
        return allocations() - before < 60;
    }));
}

TEST_CASE("one package may have two exchanges in flight") {
    const Problem problem = cube_problem(12);
    const Halo halo(problem, MPI_COMM_WORLD, 0);
    const Values expected = halo.exchanged(0);
    check_two_in_flight(halo, expected);
}

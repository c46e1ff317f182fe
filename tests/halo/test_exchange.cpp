// SPDX-License-Identifier: Apache-2.0 OR MIT
// A package's first exchange takes the stock path, so it is the reference for the later ones.
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/halo.hpp"

#include "ep/runtime/counters.hpp"

#include <HYPRE_parallel_for.h>
#include <HYPRE_switches.h>
#include <atomic>

namespace {

// One box for each rank.
Problem slabs(int side) {
    Problem problem = cube_problem(side);
    problem.owners = {0, 1, 2, 3};
    problem.boxes.clear();
    for (const int rank : problem.owners) {
        problem.boxes.push_back(
            {{0, 0, side * rank / 4}, {side - 1, side - 1, side * (rank + 1) / 4 - 1}});
    }
    return problem;
}

} // namespace

TEST_CASE("a planned exchange copies and accumulates as the stock path does", "[seeds]") {
    HYPRE_SetMergeBoxes(0);
    HYPRE_SetTeamSize(2);
    for (unsigned seed = 0; seed < sample(120); ++seed) {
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

TEST_CASE("an exchange takes three loops from the second on, and then allocates nothing") {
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
    CHECK(cost_of_exchange().first == 3);
    CHECK((cost_of_exchange() == std::pair{3LL, 0L}));
}

TEST_CASE("endpoints copy from box to box what the stock path packs and unpacks", "[seeds]") {
    for (unsigned seed = 0; seed < sample(96); ++seed) {
        Problem problem = random_grid(seed, 1 + static_cast<int>(seed % 3), 30);
        if (seed % 7 == 0) {
            problem.boxes.push_back(problem.boxes.front());
            problem.owners.push_back(problem.owners.back());
        }
        INFO(problem.describe());
        CHECK(holds_on_endpoints(endpoint_layouts()[seed / 32], [&](MPI_Comm comm, int rank, int) {
            HYPRE_SetMergeBoxes(0);
            // Such a rank still packs, and so meets the others halfway.
            HYPRE_SetMergeCopies(seed % 5 == 0 && rank % 2 == 0 ? 0 : 1);
            const Halo halo(problem, comm, seed % 11 == 0 ? 1 : 0, seed % 2 == 0);
            const Values expected = halo.exchanged(0);
            const bool same = halo.exchanged(0) == expected;
            return halo.exchanged(0) == expected && same;
        }));
    }
}

TEST_CASE("between endpoints each entry is copied once, and between processes twice") {
    const Problem problem = slabs(16);
    const auto copies_in = [&](const Layout &layout) {
        std::atomic<long long> copies{0};
        on_endpoints(layout, [&](MPI_Comm comm) {
            const Halo halo(problem, comm, 0);
            halo.exchanged(0);
            const long long before = hypre_ep::counters.copies;
            halo.exchanged(0);
            copies += hypre_ep::counters.copies - before;
            return Outcome();
        });
        long long total = copies;
        MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
        return total;
    };
    const long long direct = copies_in({4});
    CHECK(direct > 0);
    CHECK(copies_in({1, 1, 1, 1}) == 2 * direct);
}

TEST_CASE("exchanges between endpoints stop allocating") {
    const Problem problem = slabs(40);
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

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The device's exchange, with its threads run on the host in shuffled order, against stock's loops.
#include "tests/support/catch.hpp"
#include "tests/support/halo.hpp"

#include "ep/device/buffer.hpp"
#include "ep/runtime/counters.hpp"

#include <HYPRE_switches.h>

namespace {

void use_stock_loops() {
    HYPRE_SetMergeCopies(0);
    HYPRE_SetEmulateDevice("off");
}

void use_kernels(unsigned choice) {
    HYPRE_SetMergeCopies(1);
    HYPRE_SetEmulateDevice(choice % 2 == 0 ? "staged" : "direct");
}

Problem overlapping(Problem problem) {
    problem.boxes.push_back(problem.boxes.front());
    problem.owners.push_back(problem.owners.front());
    problem.boxes.push_back(problem.boxes.front());
    problem.owners.push_back(problem.owners[problem.owners.size() / 2]);
    return problem;
}

// A package's first exchange and later ones, within one array and between two.
std::vector<Values> history(const Problem &problem, MPI_Comm comm, unsigned seed) {
    const Halo halo(problem, comm, static_cast<int>(seed % 2), seed % 7 < 2);
    return {halo.exchanged(static_cast<int>(seed / 2 % 2)), halo.exchanged(0), halo.exchanged(1),
            halo.exchanged_into_another(1), halo.exchanged(1)};
}

} // namespace

TEST_CASE("the copy kernels give stock's bits", "[seeds]") {
    HYPRE_SetMergeBoxes(0);
    for (unsigned seed = 0; seed < sample(120); ++seed) {
        const Problem grid = random_grid(seed, 1 + static_cast<int>(seed % 3), 14);
        const Problem problem = seed % 5 < 2 ? overlapping(grid) : grid;
        INFO(problem.describe());
        use_stock_loops();
        const std::vector<Values> expected = history(problem, MPI_COMM_WORLD, seed);
        // One rank in turn stays with stock, since the messages are the same.
        if (static_cast<int>(seed % 11) != world_rank()) {
            use_kernels(seed / 4);
        }
        CHECK((history(problem, MPI_COMM_WORLD, seed) == expected));
    }
}

TEST_CASE("the copy kernels give stock's bits between endpoints", "[many-messages][slow]") {
    for (unsigned seed = 200; seed < 224; ++seed) {
        const Problem problem = seed % 4 == 0 ? cube_problem(28) : random_grid(seed, 3, 14);
        INFO(problem.describe());
        const Layout &layout = endpoint_layouts()[seed % endpoint_layouts().size()];
        CHECK(holds_on_endpoints(layout, [&](MPI_Comm comm, int, int) {
            HYPRE_SetMergeBoxes(0);
            use_stock_loops();
            const std::vector<Values> expected = history(problem, comm, seed);
            use_kernels(seed / 4);
            return history(problem, comm, seed) == expected;
        }));
    }
}

TEST_CASE("an exchange on the device takes three launches from the first on") {
    HYPRE_SetMergeBoxes(0);
    const int accumulates = GENERATE(0, 1);
    const Problem problem = cube_problem(16);
    const auto launches_of = [&](const Halo &halo) {
        const hypre_ep::Counters before = hypre_ep::counters;
        halo.exchanged(accumulates);
        const long long launches = hypre_ep::counters.loops - before.loops;
        CHECK(hypre_ep::counters.halo_loops - before.halo_loops == launches);
        return launches;
    };
    use_stock_loops();
    CHECK(launches_of(Halo(problem, MPI_COMM_WORLD, accumulates)) > 1000);
    use_kernels(0);
    const Halo halo(problem, MPI_COMM_WORLD, accumulates);
    CHECK(launches_of(halo) == 3);
    CHECK(launches_of(halo) == 3);
}

TEST_CASE("one package may have two exchanges in flight on the device") {
    const Problem problem = cube_problem(12);
    const Halo halo(problem, MPI_COMM_WORLD, 0);
    // The device also takes over a package that stock began.
    use_stock_loops();
    const Values expected = halo.exchanged(0);
    use_kernels(GENERATE(0, 1));
    check_two_in_flight(halo, expected);
}

TEST_CASE("device buffers are separate while on loan and last between loans") {
    using hypre_ep::device::Buffer;
    using hypre_ep::device::Space;
    const auto addresses = [] {
        const Buffer small(Space::device, 100);
        const Buffer large(Space::device, 500000);
        const Buffer pinned(Space::pinned, 100);
        return std::array{small.as<char>(), large.as<char>(), pinned.as<char>()};
    };
    // A new endpoint's pool holds nothing from other tests.
    CHECK(holds_on_endpoints(endpoint_layouts()[0], [&](MPI_Comm, int, int) {
        const auto first = addresses();
        return first[0] != first[1] && first[0] != first[2] && first[1] != first[2] &&
               addresses() == first;
    }));
}

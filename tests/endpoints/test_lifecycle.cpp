// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include <HYPRE_endpoints.h>
#include <HYPRE_switches.h>
#include <_hypre_struct_ls.h>
#include <memory>
#include <thread>

namespace {

bool failed(HYPRE_Int flag) {
    return HYPRE_ClearAllErrors() == 0 && flag != 0;
}

} // namespace

TEST_CASE("endpoints are numbered process by process") {
    const int process = world_rank();
    HYPRE_Endpoints endpoints = nullptr;
    REQUIRE(HYPRE_EndpointsCreate(MPI_COMM_WORLD, process + 1, &endpoints) == 0);
    HYPRE_Int size = 0;
    HYPRE_Int rank = 0;
    HYPRE_EndpointsGetSize(endpoints, &size);
    HYPRE_EndpointsGetRank(endpoints, process, &rank);
    CHECK(size == 10);
    CHECK(rank == std::array{0, 2, 5, 9}[process]);

    MPI_Comm comm = MPI_COMM_NULL;
    HYPRE_EndpointsAttach(endpoints, process, &comm);
    HYPRE_Int seen = -1;
    hypre_MPI_Comm_rank(comm, &seen);
    CHECK(seen == rank);
    hypre_MPI_Comm_rank(MPI_COMM_WORLD, &seen);
    CHECK(seen == process);
    int relation = 0;
    MPI_Comm_compare(comm, MPI_COMM_WORLD, &relation);
    CHECK(relation == MPI_CONGRUENT);
    HYPRE_EndpointsDetach(endpoints);
    CHECK(HYPRE_EndpointsDestroy(endpoints) == 0);
}

TEST_CASE("a bad count in one process fails Create in all", "[slow]") {
    HYPRE_Endpoints endpoints = nullptr;
    CHECK(failed(HYPRE_EndpointsCreate(MPI_COMM_WORLD, world_rank() == 2 ? 0 : 2, &endpoints)));
    CHECK(endpoints == nullptr);
}

TEST_CASE("misuse of Attach, Detach and Destroy is an error that changes nothing", "[slow]") {
    HYPRE_Endpoints endpoints = nullptr;
    MPI_Comm comm = MPI_COMM_NULL;
    HYPRE_EndpointsCreate(MPI_COMM_WORLD, 2, &endpoints);
    CHECK(failed(HYPRE_EndpointsAttach(endpoints, 2, &comm)));
    CHECK(failed(HYPRE_EndpointsAttach(endpoints, -1, &comm)));
    CHECK(failed(HYPRE_EndpointsAttach(nullptr, 0, &comm)));
    CHECK(failed(HYPRE_EndpointsDetach(endpoints)));

    REQUIRE(HYPRE_EndpointsAttach(endpoints, 0, &comm) == 0);
    CHECK(failed(HYPRE_EndpointsAttach(endpoints, 1, &comm)));
    bool other_thread_failed = false;
    std::thread([&] {
        other_thread_failed = failed(HYPRE_EndpointsAttach(endpoints, 0, &comm));
    }).join();
    CHECK(other_thread_failed);

    if (world_rank() != 1) {
        HYPRE_EndpointsDetach(endpoints);
    }
    CHECK(failed(HYPRE_EndpointsDestroy(endpoints)));
    if (world_rank() == 1) {
        HYPRE_EndpointsDetach(endpoints);
    }
    CHECK(HYPRE_EndpointsDestroy(endpoints) == 0);
}

TEST_CASE("every call on a destroyed set is an error, also once another has been made", "[slow]") {
    HYPRE_Endpoints destroyed = nullptr;
    HYPRE_EndpointsCreate(MPI_COMM_WORLD, 2, &destroyed);
    REQUIRE(HYPRE_EndpointsDestroy(destroyed) == 0);
    HYPRE_Endpoints next = nullptr;
    if (GENERATE(false, true)) {
        HYPRE_EndpointsCreate(MPI_COMM_WORLD, 2, &next);
    }
    MPI_Comm comm = MPI_COMM_NULL;
    HYPRE_Int number = 0;
    CHECK(failed(HYPRE_EndpointsAttach(destroyed, 0, &comm)));
    CHECK(failed(HYPRE_EndpointsDetach(destroyed)));
    CHECK(failed(HYPRE_EndpointsGetRank(destroyed, 0, &number)));
    CHECK(failed(HYPRE_EndpointsGetSize(destroyed, &number)));
    // One process alone, which must not wait for the others.
    CHECK((world_rank() != 1 || failed(HYPRE_EndpointsDestroy(destroyed))));
    CHECK(HYPRE_EndpointsDestroy(next) == 0);
}

TEST_CASE("a solve after Destroy returns an error, whoever has MPI's next communicator", "[slow]") {
    const Problem problem = cube_problem(12);
    std::array<std::unique_ptr<patched::System>, 2> systems;
    std::array<HYPRE_StructSolver, 2> solvers{};
    REQUIRE(holds_on_endpoints({2, 2, 2, 2}, [&](MPI_Comm comm, int rank, int) {
        const int i = rank % 2;
        systems[i] = std::make_unique<patched::System>(problem, comm);
        HYPRE_StructPFMGCreate(comm, &solvers[i]);
        HYPRE_StructPFMGSetMaxIter(solvers[i], 3);
        return HYPRE_StructPFMGSetup(solvers[i], systems[i]->a, systems[i]->b, systems[i]->x) == 0;
    }));
    const auto is_refused = [&](int i) {
        const patched::System &system = *systems[i];
        const bool refused =
            failed(HYPRE_StructPFMGSolve(solvers[i], system.a, system.b, system.x));
        HYPRE_StructPFMGDestroy(solvers[i]);
        // Jacobi plans its exchanges anew, with no rank to go by.
        HYPRE_StructJacobiCreate(hypre_StructMatrixComm(system.a), &solvers[i]);
        HYPRE_StructJacobiSetMaxIter(solvers[i], 3);
        HYPRE_StructJacobiSetup(solvers[i], system.a, system.b, system.x);
        const HYPRE_Int error = HYPRE_StructJacobiSolve(solvers[i], system.a, system.b, system.x);
        HYPRE_StructJacobiDestroy(solvers[i]);
        return failed(error) && refused;
    };
    MPI_Comm plain = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &plain);
    CHECK(is_refused(0));
    CHECK((patched::solve(problem, plain).error & HYPRE_ERROR_GENERIC) == 0);
    MPI_Comm_free(&plain);
    CHECK(holds_on_endpoints({1, 1, 1, 1}, [&](MPI_Comm, int, int) { return is_refused(1); }));
}

TEST_CASE("a solve on an endpoint communicator without Attach returns an error", "[slow]") {
    HYPRE_Endpoints endpoints = nullptr;
    MPI_Comm comm = MPI_COMM_NULL;
    HYPRE_EndpointsCreate(MPI_COMM_WORLD, 2, &endpoints);
    HYPRE_EndpointsAttach(endpoints, 0, &comm);
    HYPRE_EndpointsDetach(endpoints);
    CHECK((patched::solve(cube_problem(8), comm).error & HYPRE_ERROR_GENERIC) != 0);
    HYPRE_EndpointsDestroy(endpoints);
}

TEST_CASE(
    "the application's wildcard receive on the endpoint communicator meets no message of hypre's") {
    const Problem problem = cube_problem(16);
    const Outcome outcome = on_endpoints({2, 2}, [&](MPI_Comm comm) {
        std::vector<char> bait(1 << 16);
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Irecv(bait.data(), 1 << 16, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
        Outcome result = patched::solve(problem, comm);
        MPI_Status status;
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        int cancelled = 0;
        MPI_Test_cancelled(&status, &cancelled);
        result.error = 1 - cancelled;
        return result;
    });
    CHECK(outcome.error == 0);
    CHECK(outcome.iterations == problem.max_iterations);
}

TEST_CASE("many rounds of Create, a solve and Destroy leak no memory and no communicator",
          "[many-rounds][seeds]") {
    Problem problem = cube_problem(4);
    problem.max_iterations = 1;
    const auto round = [&](unsigned number) {
        HYPRE_SetProgress(number % 10 == 0 ? "funneled" : "auto");
        return on_endpoints({2, 1}, [&](MPI_Comm comm) { return patched::solve(problem, comm); });
    };
    // MPI gives out the lowest handle that is free.
    const auto next_communicator = [] {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_dup(MPI_COMM_SELF, &comm);
        const int handle = MPI_Comm_c2f(comm);
        MPI_Comm_free(&comm);
        return handle;
    };
    const Outcome first = round(0);
    const long blocks = live_allocations();
    const int handle = next_communicator();
    bool same = true;
    for (unsigned number = 1; number <= sample(1000); ++number) {
        same = round(number).values == first.values && same;
    }
    CHECK(same);
    CHECK(live_allocations() == blocks);
    CHECK(next_communicator() < handle + 20);
}

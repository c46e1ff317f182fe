// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include "ep/runtime/context.hpp"

#include <HYPRE_endpoints.h>
#include <HYPRE_parallel_for.h>
#include <HYPRE_switches.h>
#include <thread>

using hypre_ep::settings;

TEST_CASE("setters refuse values that make no sense and keep the old one", "[slow]") {
    const auto refused = [](HYPRE_Int flag) {
        return HYPRE_ClearAllErrors() == 0 && (flag & HYPRE_ERROR_ARG) != 0;
    };
    CHECK(refused(HYPRE_SetMergeBoxes(2)));
    CHECK(refused(HYPRE_SetReport(-1)));
    CHECK(refused(HYPRE_SetTeamSize(0)));
    CHECK(refused(
        HYPRE_SetParallelFor([](HYPRE_Int, HYPRE_LoopBody, void *, void *) {}, 0, nullptr)));
    CHECK(settings().merge_boxes);
    CHECK(!settings().report);
    CHECK(settings().team_size == 1);
    CHECK(settings().parallel_for == nullptr);
}

TEST_CASE("each endpoint has its own error flag, random seed and handle") {
    hypre_Handle *process_handle = hypre_handle();
    CHECK(holds_on_endpoints({2, 2}, [&](MPI_Comm comm, int rank, int) {
        hypre_SeedRand(rank + 1);
        if (rank == 1) {
            hypre_error(HYPRE_ERROR_CONV);
        }
        hypre_MPI_Barrier(comm);
        return HYPRE_GetError() == (rank == 1 ? HYPRE_ERROR_CONV : 0) &&
               HYPRE_GetGlobalError(comm) == HYPRE_ERROR_CONV &&
               hypre_RandI() == 16807 * (rank + 1) && hypre_handle() != process_handle;
    }));
    CHECK(HYPRE_GetError() == 0);
    CHECK(hypre__global_error.error_flag == 0);
}

TEST_CASE("an endpoint inherits the process's settings and carries its own to the next thread") {
    HYPRE_SetMergeBoxes(0);
    HYPRE_Endpoints endpoints = nullptr;
    HYPRE_EndpointsCreate(MPI_COMM_SELF, 1, &endpoints);
    HYPRE_SetMergeBoxes(1);

    MPI_Comm first = MPI_COMM_NULL;
    std::thread([&] {
        HYPRE_EndpointsAttach(endpoints, 0, &first);
        HYPRE_SetTeamSize(3);
        hypre_error(HYPRE_ERROR_CONV);
        HYPRE_EndpointsDetach(endpoints);
    }).join();
    CHECK(settings().team_size == 1);

    MPI_Comm second = MPI_COMM_NULL;
    HYPRE_EndpointsAttach(endpoints, 0, &second);
    CHECK(second == first);
    CHECK(!settings().merge_boxes);
    CHECK(settings().team_size == 3);
    CHECK(HYPRE_GetError() == HYPRE_ERROR_CONV);
    HYPRE_EndpointsDetach(endpoints);
    CHECK(HYPRE_EndpointsDestroy(endpoints) == 0);
}

TEST_CASE("Create initialises hypre and an endpoint cannot finalise it") {
    HYPRE_Finalize();
    const Problem problem = cube_problem(8);
    const Outcome outcome = on_endpoints({1, 1, 1, 1}, [&](MPI_Comm comm) {
        HYPRE_Initialize();
        HYPRE_Finalize();
        return patched::solve(problem, comm);
    });
    CHECK((outcome.error & ~HYPRE_ERROR_CONV) == 0);
    CHECK(HYPRE_Initialized() == 1);
}

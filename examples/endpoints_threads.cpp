// SPDX-License-Identifier: Apache-2.0 OR MIT
// Endpoints outlive threads: each timestep attaches them from new ones.
//   mpicc -c poisson.c && mpicxx -pthread endpoints_threads.cpp poisson.o -lHYPRE -lm
#include "poisson.h"

#include <HYPRE_endpoints.h>
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

namespace {

constexpr int endpoint_count = 3;

int solve_as(HYPRE_Endpoints endpoints, HYPRE_Int index) {
    MPI_Comm comm = MPI_COMM_NULL;
    HYPRE_Int rank = 0;
    HYPRE_Int size = 0;
    HYPRE_EndpointsAttach(endpoints, index, &comm);
    HYPRE_EndpointsGetRank(endpoints, index, &rank);
    HYPRE_EndpointsGetSize(endpoints, &size);
    const int wrong = solve_poisson(comm, rank, size);
    HYPRE_EndpointsDetach(endpoints);
    return wrong;
}

} // namespace

int main(int argc, char **argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    HYPRE_Endpoints endpoints = nullptr;
    if (HYPRE_EndpointsCreate(MPI_COMM_WORLD, endpoint_count, &endpoints) != 0) {
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    std::atomic<int> wrong{0};
    for (int step = 0; step < 2; ++step) {
        std::vector<std::thread> threads(endpoint_count);
        for (int index = 0; index < endpoint_count; ++index) {
            threads[index] = std::thread([&, index] { wrong += solve_as(endpoints, index); });
        }
        for (std::thread &thread : threads) {
            thread.join();
        }
    }
    printf("%d endpoints, %d wrong cells\n", endpoint_count, wrong.load());

    HYPRE_EndpointsDestroy(endpoints);
    HYPRE_Finalize();
    MPI_Finalize();
    return wrong != 0 ? 1 : 0;
}

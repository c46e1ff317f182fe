/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Each thread of an OpenMP parallel region calls hypre as a rank of its own.
 *   mpicc -fopenmp endpoints_openmp.c poisson.c -lHYPRE -lm
 */
#include "poisson.h"

#include <HYPRE_endpoints.h>
#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);

    /* All endpoints must run at once, so the region may not get fewer threads. */
    omp_set_dynamic(0);
    const int threads = omp_get_max_threads();
    HYPRE_Endpoints endpoints;
    if (HYPRE_EndpointsCreate(MPI_COMM_WORLD, threads, &endpoints) != 0) {
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    int wrong = 0;
#pragma omp parallel num_threads(threads) reduction(+ : wrong)
    {
        MPI_Comm comm;
        HYPRE_Int rank;
        HYPRE_Int size;
        HYPRE_EndpointsAttach(endpoints, omp_get_thread_num(), &comm);
        HYPRE_EndpointsGetRank(endpoints, omp_get_thread_num(), &rank);
        HYPRE_EndpointsGetSize(endpoints, &size);
        wrong += solve_poisson(comm, rank, size);
        HYPRE_EndpointsDetach(endpoints);
    }
    printf("%d endpoints, %d wrong cells\n", threads, wrong);

    HYPRE_EndpointsDestroy(endpoints);
    HYPRE_Finalize();
    MPI_Finalize();
    return wrong != 0;
}

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * hypre's Struct loops run on the application's OpenMP threads. hypre itself needs no OpenMP build.
 *   mpicc -fopenmp parallel_for_openmp.c poisson.c -lHYPRE -lm
 */
#include "poisson.h"

#include <HYPRE_parallel_for.h>
#include <omp.h>
#include <stdio.h>

static void openmp_for(HYPRE_Int count, HYPRE_LoopBody body, void *data, void *loops_run) {
    ++*(long *)loops_run;
#pragma omp parallel
    {
        const long long thread = omp_get_thread_num();
        const long long threads = omp_get_num_threads();
        body((HYPRE_Int)(count * thread / threads), (HYPRE_Int)(count * (thread + 1) / threads),
             data);
    }
}

int main(int argc, char **argv) {
    int provided;
    int rank;
    int size;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    HYPRE_Initialize();

    long loops_run = 0;
    HYPRE_SetParallelFor(openmp_for, omp_get_max_threads(), &loops_run);
    const int wrong = solve_poisson(MPI_COMM_WORLD, rank, size);
    printf("%ld loops on threads, %d wrong cells\n", loops_run, wrong);

    HYPRE_Finalize();
    MPI_Finalize();
    return wrong != 0;
}

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* The memory bandwidth of all ranks together, for y += a * x on arrays far larger than the caches.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { values = 1 << 25, rounds = 21 };

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

int main(int argc, char **argv) {
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    static double x[values];
    static double y[values];
    for (int i = 0; i < values; ++i) {
        x[i] = y[i] = i;
    }

    double rates[rounds];
    for (int round = 0; round < rounds; ++round) {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        for (int i = 0; i < values; ++i) {
            y[i] += 2 * x[i];
        }
        MPI_Barrier(MPI_COMM_WORLD);
        rates[round] = 3e-9 * sizeof x * ranks / (MPI_Wtime() - start);
    }
    qsort(rates, rounds, sizeof *rates, ascending);
    if (rank == 0) {
        printf("%.1f GB/s (%.1f-%.1f)\n", rates[rounds / 2], rates[0], rates[rounds - 1]);
    }
    MPI_Finalize();
    return y[argc] == argc * (1.0 + 2 * rounds) ? EXIT_SUCCESS : EXIT_FAILURE;
}

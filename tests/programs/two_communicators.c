/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* The last rank solves alone, and then all solve together. */
#include "../../examples/poisson.h"

#include <HYPRE_utilities.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    HYPRE_Initialize();
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int wrong = rank == ranks - 1 ? solve_poisson(MPI_COMM_SELF, 0, 1) : 0;
    wrong += solve_poisson(MPI_COMM_WORLD, rank, ranks);
    HYPRE_Finalize();
    MPI_Finalize();
    return wrong != 0;
}

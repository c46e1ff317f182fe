/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* A caller of any hypre. It exits with 0 if the examples' solve is right. */
#include "../../../examples/poisson.h"

int main(int argc, char **argv) {
    int rank = 0;
    int size = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    HYPRE_Init();
    const int wrong_cells = solve_poisson(MPI_COMM_WORLD, rank, size);
    HYPRE_Finalize();
    MPI_Finalize();
    return wrong_cells == 0 ? 0 : 1;
}

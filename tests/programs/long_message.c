/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* Exchanges the ghosts of two boxes whose common face has more than 2 GiB. It needs no data. */
#include <_hypre_struct_mv.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    HYPRE_Initialize();
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    HYPRE_Int lower[] = {0, 0, rank};
    HYPRE_Int upper[] = {16999, 16999, rank};
    HYPRE_StructGrid grid = NULL;
    HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &grid);
    HYPRE_StructGridSetExtents(grid, lower, upper);
    HYPRE_StructGridAssemble(grid);

    hypre_StructVector *vector = hypre_StructVectorCreate(MPI_COMM_WORLD, grid);
    hypre_StructVectorInitializeShell(vector);
    hypre_BoxArray *space = hypre_StructVectorDataSpace(vector);
    hypre_CommInfo *info = NULL;
    hypre_CommPkg *package = NULL;
    hypre_CommHandle *handle = NULL;
    hypre_CreateCommInfoFromNumGhost(grid, hypre_StructVectorNumGhost(vector), &info);
    hypre_CommPkgCreate(info, space, space, 1, NULL, 0, MPI_COMM_WORLD, &package);
    hypre_InitializeCommunication(package, NULL, NULL, 0, 0, &handle);
    return MPI_Finalize();
}

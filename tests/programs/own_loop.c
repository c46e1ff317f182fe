/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* own_loop TOLERANCE: calls PFMG as ParFlow and PETSc do, with five single cycles for each Setup.
 */
#include <HYPRE_struct_ls.h>
#include <stdlib.h>

enum { SIDE = 48, CELLS = SIDE * SIDE };

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    HYPRE_Initialize();
    HYPRE_Int lower[] = {0, 0};
    HYPRE_Int upper[] = {SIDE - 1, SIDE - 1};
    HYPRE_Int offsets[3][2] = {{-1, 0}, {0, -1}, {0, 0}};
    HYPRE_StructGrid grid;
    HYPRE_StructGridCreate(MPI_COMM_SELF, 2, &grid);
    HYPRE_StructGridSetExtents(grid, lower, upper);
    HYPRE_StructGridAssemble(grid);
    HYPRE_StructStencil stencil;
    HYPRE_StructStencilCreate(2, 3, &stencil);
    for (HYPRE_Int entry = 0; entry < 3; ++entry) {
        HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);
    }
    HYPRE_StructMatrix a;
    HYPRE_StructMatrixCreate(MPI_COMM_SELF, grid, stencil, &a);
    HYPRE_StructMatrixSetSymmetric(a, 1);
    HYPRE_StructMatrixInitialize(a);
    for (HYPRE_Int i = 0; i < CELLS; ++i) {
        HYPRE_Int cell[] = {i % SIDE, i / SIDE};
        HYPRE_Complex row[] = {cell[0] > 0 ? -1 : 0, cell[1] > 0 ? -2 : 0, 6};
        HYPRE_StructMatrixSetValues(a, cell, 3, (HYPRE_Int[]){0, 1, 2}, row);
    }
    HYPRE_StructMatrixAssemble(a);
    HYPRE_StructVector vectors[2];
    for (int i = 0; i < 2; ++i) {
        HYPRE_StructVectorCreate(MPI_COMM_SELF, grid, &vectors[i]);
        HYPRE_StructVectorInitialize(vectors[i]);
        HYPRE_StructVectorSetConstantValues(vectors[i], 1);
    }
    for (int step = 0; step < 3; ++step) {
        HYPRE_StructSolver pfmg;
        HYPRE_StructPFMGCreate(MPI_COMM_SELF, &pfmg);
        HYPRE_StructPFMGSetTol(pfmg, strtod(argv[1], NULL));
        HYPRE_StructPFMGSetMaxIter(pfmg, 1);
        HYPRE_StructPFMGSetZeroGuess(pfmg);
        HYPRE_StructPFMGSetup(pfmg, a, vectors[0], vectors[1]);
        for (int cycle = 0; cycle < 5; ++cycle) {
            HYPRE_StructPFMGSolve(pfmg, a, vectors[0], vectors[1]);
        }
        HYPRE_StructPFMGDestroy(pfmg);
    }
    MPI_Finalize();
    return HYPRE_GetError();
}

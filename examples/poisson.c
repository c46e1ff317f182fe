/* SPDX-License-Identifier: Apache-2.0 OR MIT */
#include "poisson.h"

#include <HYPRE_struct_ls.h>
#include <tgmath.h>

enum { SIDE = 72, STRIP = 6 };

static HYPRE_Complex exact(HYPRE_Int i, HYPRE_Int j) {
    return i < 0 || j < 0 || i >= SIDE || j >= SIDE ? 0 : (HYPRE_Real)((i * 7 + j * 3) % 11);
}

static HYPRE_StructGrid make_grid(MPI_Comm comm, HYPRE_Int first_row, HYPRE_Int end_row) {
    HYPRE_StructGrid grid;
    HYPRE_StructGridCreate(comm, 2, &grid);
    for (HYPRE_Int row = first_row; row < end_row; row += STRIP) {
        HYPRE_Int lower[] = {0, row};
        HYPRE_Int upper[] = {SIDE - 1, row + STRIP - 1};
        HYPRE_StructGridSetExtents(grid, lower, upper);
    }
    HYPRE_StructGridAssemble(grid);
    return grid;
}

static HYPRE_StructMatrix make_matrix(MPI_Comm comm, HYPRE_StructGrid grid) {
    HYPRE_StructStencil stencil;
    HYPRE_Int offsets[3][2] = {{0, 0}, {-1, 0}, {0, -1}};
    HYPRE_StructStencilCreate(2, 3, &stencil);
    for (HYPRE_Int entry = 0; entry < 3; ++entry) {
        HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);
    }
    HYPRE_StructMatrix matrix;
    HYPRE_StructMatrixCreate(comm, grid, stencil, &matrix);
    HYPRE_StructMatrixSetSymmetric(matrix, 1);
    HYPRE_StructMatrixInitialize(matrix);
    HYPRE_StructStencilDestroy(stencil);
    return matrix;
}

static HYPRE_StructVector make_vector(MPI_Comm comm, HYPRE_StructGrid grid) {
    HYPRE_StructVector vector;
    HYPRE_StructVectorCreate(comm, grid, &vector);
    HYPRE_StructVectorInitialize(vector);
    return vector;
}

static void write_row(HYPRE_StructMatrix a, HYPRE_StructVector b, HYPRE_Int j) {
    HYPRE_Int entries[] = {0, 1, 2};
    for (HYPRE_Int i = 0; i < SIDE; ++i) {
        HYPRE_Int cell[] = {i, j};
        HYPRE_Complex coefficients[] = {4, i > 0 ? -1 : 0, j > 0 ? -1 : 0};
        HYPRE_StructMatrixSetValues(a, cell, 3, entries, coefficients);
        HYPRE_Complex source =
            4 * exact(i, j) - exact(i - 1, j) - exact(i + 1, j) - exact(i, j - 1) - exact(i, j + 1);
        HYPRE_StructVectorSetBoxValues(b, cell, cell, &source);
    }
}

static int count_wrong_cells(HYPRE_StructVector x, HYPRE_Int j) {
    int wrong = 0;
    for (HYPRE_Int i = 0; i < SIDE; ++i) {
        HYPRE_Int cell[] = {i, j};
        HYPRE_Complex value = -1;
        HYPRE_StructVectorGetValues(x, cell, &value);
        wrong += !(fabs(value - exact(i, j)) < 0.02);
    }
    return wrong;
}

static void solve(MPI_Comm comm, HYPRE_StructMatrix a, HYPRE_StructVector b, HYPRE_StructVector x) {
    HYPRE_StructSolver pcg;
    HYPRE_StructSolver pfmg;
    HYPRE_StructPCGCreate(comm, &pcg);
    HYPRE_StructPCGSetTol(pcg, (HYPRE_Real)1e-6);
    HYPRE_StructPFMGCreate(comm, &pfmg);
    HYPRE_StructPFMGSetMaxIter(pfmg, 1);
    HYPRE_StructPFMGSetTol(pfmg, 0);
    HYPRE_StructPFMGSetZeroGuess(pfmg);
#ifndef HYPRE_COMPLEX /* hypre's multigrid is real */
    HYPRE_StructPCGSetPrecond(pcg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
#endif
    HYPRE_StructPCGSetup(pcg, a, b, x);
    HYPRE_StructPCGSolve(pcg, a, b, x);
    HYPRE_StructPFMGDestroy(pfmg);
    HYPRE_StructPCGDestroy(pcg);
}

int solve_poisson(MPI_Comm comm, HYPRE_Int rank, HYPRE_Int size) {
    const HYPRE_Int first_row = SIDE / STRIP * rank / size * STRIP;
    const HYPRE_Int end_row = SIDE / STRIP * (rank + 1) / size * STRIP;
    HYPRE_StructGrid grid = make_grid(comm, first_row, end_row);
    HYPRE_StructMatrix a = make_matrix(comm, grid);
    HYPRE_StructVector b = make_vector(comm, grid);
    HYPRE_StructVector x = make_vector(comm, grid);
    for (HYPRE_Int j = first_row; j < end_row; ++j) {
        write_row(a, b, j);
    }
    HYPRE_StructMatrixAssemble(a);

    solve(comm, a, b, x);

    int wrong = 0;
    for (HYPRE_Int j = first_row; j < end_row; ++j) {
        wrong += count_wrong_cells(x, j);
    }
    HYPRE_StructVectorDestroy(x);
    HYPRE_StructVectorDestroy(b);
    HYPRE_StructMatrixDestroy(a);
    HYPRE_StructGridDestroy(grid);
    return wrong;
}

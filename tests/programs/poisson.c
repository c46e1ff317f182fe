/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * A plain C caller. It solves a small problem whose answer is known, and exits with 0 if it is
 * right. With an argument it does so on two endpoints of each process:
 *   endpoints    at MPI_THREAD_SERIALIZED
 *   funneled     at MPI_THREAD_FUNNELED, which is too low for several processes
 *   unsupported  and calls a wrapper that endpoints lack
 * Like Uintah, it does not call HYPRE_Initialize.
 */
#include <HYPRE_endpoints.h>
#include <HYPRE_struct_ls.h>
#include <_hypre_utilities.h>
#include <pthread.h>
#include <string.h>

enum { SIDE = 72, STRIP = 6 };

static HYPRE_Complex exact(HYPRE_Int i, HYPRE_Int j) {
    return i < 0 || j < 0 || i >= SIDE || j >= SIDE ? 0 : (HYPRE_Real)((i * 7 + j * 3) % 11);
}

static void write_system(HYPRE_StructMatrix a, HYPRE_StructVector b) {
    HYPRE_Int entries[] = {0, 1, 2};
    for (HYPRE_Int j = 0; j < SIDE; ++j) {
        for (HYPRE_Int i = 0; i < SIDE; ++i) {
            HYPRE_Int cell[] = {i, j};
            HYPRE_Complex row[] = {4, i > 0 ? -1 : 0, j > 0 ? -1 : 0};
            HYPRE_StructMatrixSetValues(a, cell, 3, entries, row);
            HYPRE_StructVectorSetValues(b, cell,
                                        4 * exact(i, j) - exact(i - 1, j) - exact(i + 1, j) -
                                            exact(i, j - 1) - exact(i, j + 1));
        }
    }
    HYPRE_StructMatrixAssemble(a);
}

static int count_wrong_cells(HYPRE_StructVector x, HYPRE_Int first_row, HYPRE_Int end_row) {
    int wrong = 0;
    for (HYPRE_Int j = first_row; j < end_row; ++j) {
        for (HYPRE_Int i = 0; i < SIDE; ++i) {
            HYPRE_Int cell[] = {i, j};
            HYPRE_Complex value = -1;
            HYPRE_StructVectorGetValues(x, cell, &value);
            wrong += !(hypre_cabs(value - exact(i, j)) < 0.02);
        }
    }
    return wrong;
}

static int solve(MPI_Comm comm) {
    HYPRE_Int rank = 0;
    HYPRE_Int size = 1;
    hypre_MPI_Comm_rank(comm, &rank);
    hypre_MPI_Comm_size(comm, &size);
    const HYPRE_Int first_row = SIDE / STRIP * rank / size * STRIP;
    const HYPRE_Int end_row = SIDE / STRIP * (rank + 1) / size * STRIP;

    HYPRE_StructGrid grid;
    HYPRE_StructGridCreate(comm, 2, &grid);
    for (HYPRE_Int row = first_row; row < end_row; row += STRIP) {
        HYPRE_Int lower[] = {0, row};
        HYPRE_Int upper[] = {SIDE - 1, row + STRIP - 1};
        HYPRE_StructGridSetExtents(grid, lower, upper);
    }
    HYPRE_StructGridAssemble(grid);

    HYPRE_StructStencil stencil;
    HYPRE_Int offsets[3][2] = {{0, 0}, {-1, 0}, {0, -1}};
    HYPRE_StructStencilCreate(2, 3, &stencil);
    for (HYPRE_Int entry = 0; entry < 3; ++entry) {
        HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);
    }

    HYPRE_StructMatrix a;
    HYPRE_StructVector b;
    HYPRE_StructVector x;
    HYPRE_StructMatrixCreate(comm, grid, stencil, &a);
    HYPRE_StructMatrixSetSymmetric(a, 1);
    HYPRE_StructMatrixInitialize(a);
    HYPRE_StructVectorCreate(comm, grid, &b);
    HYPRE_StructVectorCreate(comm, grid, &x);
    HYPRE_StructVectorInitialize(b);
    HYPRE_StructVectorInitialize(x);
    write_system(a, b);

    HYPRE_StructSolver pcg;
    HYPRE_StructPCGCreate(comm, &pcg);
    HYPRE_StructPCGSetTol(pcg, (HYPRE_Real)1e-6);
#ifndef HYPRE_COMPLEX /* hypre's multigrid is real */
    HYPRE_StructSolver pfmg;
    HYPRE_StructPFMGCreate(comm, &pfmg);
    HYPRE_StructPFMGSetMaxIter(pfmg, 1);
    HYPRE_StructPFMGSetTol(pfmg, 0);
    HYPRE_StructPFMGSetZeroGuess(pfmg);
    HYPRE_StructPCGSetPrecond(pcg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
#endif
    HYPRE_StructPCGSetup(pcg, a, b, x);
    HYPRE_StructPCGSolve(pcg, a, b, x);
    return count_wrong_cells(x, first_row, end_row);
}

static HYPRE_Endpoints endpoints;
static const char *mode = "";
static int wrong_cells[2];

static void *run_endpoint(void *wrong) {
    MPI_Comm comm;
    HYPRE_EndpointsAttach(endpoints, (int *)wrong - wrong_cells, &comm);
    if (strcmp(mode, "unsupported") == 0) {
        HYPRE_Int values[2] = {1, 0};
        hypre_MPI_Scan(&values[0], &values[1], 1, HYPRE_MPI_INT, hypre_MPI_SUM, comm);
    }
    *(int *)wrong = solve(comm);
    HYPRE_EndpointsDetach(endpoints);
    return NULL;
}

int main(int argc, char **argv) {
    mode = argc > 1 ? argv[1] : "";
#ifndef HYPRE_SEQUENTIAL
    int provided = 0;
    MPI_Init_thread(&argc, &argv,
                    strcmp(mode, "funneled") == 0 ? MPI_THREAD_FUNNELED : MPI_THREAD_SERIALIZED,
                    &provided);
#endif
    if (argc == 1) {
        wrong_cells[0] = solve(hypre_MPI_COMM_WORLD);
    } else if (HYPRE_EndpointsCreate(hypre_MPI_COMM_WORLD, 2, &endpoints) != 0) {
        wrong_cells[0] = 1;
    } else {
        pthread_t other;
        pthread_create(&other, NULL, run_endpoint, &wrong_cells[1]);
        run_endpoint(&wrong_cells[0]);
        pthread_join(other, NULL);
        HYPRE_EndpointsDestroy(endpoints);
    }
    hypre_MPI_Finalize();
    return wrong_cells[0] + wrong_cells[1] == 0 ? 0 : 1;
}

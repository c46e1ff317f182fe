/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Prints a system to A.* and b.*, as an application would, then solves it and says the iterations
 * and the solution's root mean square.
 * Usage: print_system DIMENSIONS REACH SYMMETRIC GHOSTS; a neighbour differs along up to REACH
 * axes.
 */
#include <HYPRE_struct_ls.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The grid is periodic along x, starts below zero, and is cut into slabs along y. */
enum { slabs = 4, slab_rows = 3, first_row = -5 };

static int dimensions;
static int size[3] = {8, slabs *slab_rows, 6};
static const int start[3] = {-2, first_row, 0};

static double density(const int *cell, const int *offset) {
    double phase = 0;
    for (int axis = 0; axis < 3; ++axis) {
        int place = cell[axis] + offset[axis] - start[axis];
        place = axis == 0 ? (place + size[0]) % size[0] : place;
        if (place < 0 || place >= size[axis]) {
            return 0;
        }
        phase += (axis + 1.3) * place;
    }
    return 2 + sin(phase);
}

static double coefficient(const int *cell, const int *offset, int points) {
    const int centre[3] = {0, 0, 0};
    const double weight = 1.0 / (1 + abs(offset[1]) + 2 * abs(offset[2]));
    const int is_centre = offset[0] == 0 && offset[1] == 0 && offset[2] == 0;
    return density(cell, centre) * (is_centre ? 2.2 * points : -weight * density(cell, offset));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    dimensions = (int)strtol(argv[1], NULL, 10);
    const long reach = strtol(argv[2], NULL, 10);
    const int symmetric = argv[3][0] == '1';
    size[2] = dimensions == 3 ? size[2] : 1;
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int offsets[27][3];
    int entries = 0;
    int points = 0;
    for (int code = 0; code < 27; ++code) {
        const int offset[3] = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        if (abs(offset[0]) + abs(offset[1]) + abs(offset[2]) <= reach &&
            (dimensions == 3 || offset[2] == 0)) {
            ++points;
            for (int axis = 0; axis < 3; ++axis) {
                offsets[entries][axis] = offset[axis];
            }
            entries += !symmetric || code <= 13;
        }
    }
    HYPRE_StructStencil stencil = NULL;
    HYPRE_StructStencilCreate(dimensions, entries, &stencil);
    for (int entry = 0; entry < entries; ++entry) {
        HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);
    }

    HYPRE_StructGrid grid = NULL;
    HYPRE_StructGridCreate(MPI_COMM_WORLD, dimensions, &grid);
    for (int slab = rank; slab < slabs; slab += ranks) {
        int lower[3] = {start[0], first_row + slab * slab_rows, 0};
        int upper[3] = {start[0] + size[0] - 1, lower[1] + slab_rows - 1, size[2] - 1};
        HYPRE_StructGridSetExtents(grid, lower, upper);
    }
    int periods[3] = {size[0], 0, 0};
    HYPRE_StructGridSetPeriodic(grid, periods);
    HYPRE_StructGridAssemble(grid);

    HYPRE_StructMatrix matrix = NULL;
    HYPRE_StructVector vectors[2];
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid, stencil, &matrix);
    HYPRE_StructMatrixSetSymmetric(matrix, symmetric);
    HYPRE_StructMatrixInitialize(matrix);
    for (int which = 0; which < 2; ++which) {
        HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, &vectors[which]);
        HYPRE_StructVectorInitialize(vectors[which]);
    }
    const int cells = size[0] * size[1] * size[2];
    int(*own)[3] = malloc(cells * sizeof *own);
    int count = 0;
    for (int number = 0; number < cells; ++number) {
        int *cell = own[count];
        cell[0] = start[0] + number % size[0];
        cell[1] = first_row + number / size[0] % size[1];
        cell[2] = number / size[0] / size[1];
        if ((cell[1] - first_row) / slab_rows % ranks == rank) {
            for (int entry = 0; entry < entries; ++entry) {
                double value = coefficient(cell, offsets[entry], points);
                HYPRE_StructMatrixSetValues(matrix, cell, 1, &entry, &value);
            }
            HYPRE_StructVectorSetValues(vectors[0], cell, cos(number));
            ++count;
        }
    }
    HYPRE_StructMatrixAssemble(matrix);
    HYPRE_StructVectorAssemble(vectors[0]);
    HYPRE_StructMatrixPrint("A", matrix, argv[4][0] == '1');
    HYPRE_StructVectorPrint("b", vectors[0], argv[4][0] == '1');

    HYPRE_StructSolver solver = NULL;
    int iterations = 0;
    HYPRE_StructPCGCreate(MPI_COMM_WORLD, &solver);
    HYPRE_StructPCGSetTol(solver, 1e-10);
    HYPRE_StructPCGSetTwoNorm(solver, 1);
    HYPRE_StructPCGSetPrecond(solver, HYPRE_StructDiagScale, HYPRE_StructDiagScaleSetup, NULL);
    HYPRE_StructPCGSetup(solver, matrix, vectors[0], vectors[1]);
    HYPRE_StructPCGSolve(solver, matrix, vectors[0], vectors[1]);
    HYPRE_StructPCGGetNumIterations(solver, &iterations);
    double squares = 0;
    while (count > 0) {
        double value = 0;
        HYPRE_StructVectorGetValues(vectors[1], own[--count], &value);
        squares += value * value;
    }
    free(own);
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("%d %.15e\n", iterations, sqrt(squares / cells));
    }
    return MPI_Finalize();
}

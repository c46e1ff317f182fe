/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Times each of hypre's calls on a Laplacian. Link it with one library and then with the other.
 *
 *     calls SOLVER NX NY NZ PX PY PZ [MISSING]
 *
 * The grid has N cells in P boxes along each axis, dealt to the ranks in runs, and MISSING percent
 * of the boxes are left out. SOLVER is pfmg, smg, pcg (with PFMG), or cells for the calls that move
 * one cell. Each figure is the slowest rank's best of five rounds.
 */
#include <HYPRE_struct_ls.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, ENTRIES = 4, MOST_FIGURES = 16 };

typedef struct {
    HYPRE_Int lo[3], hi[3];
} Box;

static Box *boxes;
static int box_count;
static long cells, largest_box;
static HYPRE_Int entries[ENTRIES] = {0, 1, 2, 3};
static double row[ENTRIES] = {6, -1, -1, -1};

static struct {
    const char *name;
    double best;
} figures[MOST_FIGURES];
static int figure;
static double start;

/* Ends one measurement, and begins the next. */
static void lap(const char *name, double scale) {
    double time = (MPI_Wtime() - start) * scale;
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    figures[figure].best = figures[figure].name ? fmin(figures[figure].best, time) : time;
    figures[figure++].name = name;
    start = MPI_Wtime();
}

static void deal_boxes(const int *size, const int *parts, int missing) {
    int rank = 0, ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long all = (long)parts[0] * parts[1] * parts[2];
    boxes = calloc(all > 0 ? all : 1, sizeof *boxes);
    unsigned random = 1;
    for (long number = 0; number < all; ++number) {
        random = random * 1664525 + 1013904223;
        if ((int)(random >> 16) % 100 < missing || number * ranks / all != rank) {
            continue;
        }
        Box *box = &boxes[box_count++];
        long rest = number, volume = 1;
        for (int d = 0; d < 3; rest /= parts[d++]) {
            box->lo[d] = (HYPRE_Int)(rest % parts[d] * size[d] / parts[d]);
            box->hi[d] = (HYPRE_Int)((rest % parts[d] + 1) * size[d] / parts[d] - 1);
            volume *= box->hi[d] - box->lo[d] + 1;
        }
        cells += volume;
        largest_box = volume > largest_box ? volume : largest_box;
    }
}

#define EACH_BOX for (Box *box = boxes; box < boxes + box_count; ++box)
#define TIME_EACH_CELL(call, ...)                                                                  \
    EACH_BOX {                                                                                     \
        HYPRE_Int at[3];                                                                           \
        for (at[2] = box->lo[2]; at[2] <= box->hi[2]; ++at[2])                                     \
            for (at[1] = box->lo[1]; at[1] <= box->hi[1]; ++at[1])                                 \
                for (at[0] = box->lo[0]; at[0] <= box->hi[0]; ++at[0])                             \
                    HYPRE_Struct##call(__VA_ARGS__);                                               \
    }                                                                                              \
    lap(#call "_ns", 1e9 / (double)cells)

static void move_cells(HYPRE_StructMatrix a, HYPRE_StructVector x) {
    double value = 0;
    TIME_EACH_CELL(VectorSetValues, x, at, 1);
    TIME_EACH_CELL(VectorAddToValues, x, at, 1);
    TIME_EACH_CELL(VectorGetValues, x, at, &value);
    TIME_EACH_CELL(MatrixSetValues, a, at, ENTRIES, entries, row);
    TIME_EACH_CELL(MatrixAddToValues, a, at, ENTRIES, entries, row);
}

#define SOLVE(Name, solver)                                                                        \
    HYPRE_Struct##Name##SetTol(solver, 1e-8);                                                      \
    HYPRE_Struct##Name##Setup(solver, a, b, x);                                                    \
    lap("Setup_ms", 1e3);                                                                          \
    HYPRE_Struct##Name##Solve(solver, a, b, x);                                                    \
    lap("Solve_ms", 1e3);                                                                          \
    HYPRE_Struct##Name##GetNumIterations(solver, &iterations);                                     \
    HYPRE_Struct##Name##Destroy(solver)

static HYPRE_Int solve(const char *name, HYPRE_StructMatrix a, HYPRE_StructVector b,
                       HYPRE_StructVector x) {
    HYPRE_Int iterations = 0;
    HYPRE_StructSolver outer = NULL, inner = NULL;
    if (strcmp(name, "smg") == 0) {
        HYPRE_StructSMGCreate(MPI_COMM_WORLD, &outer);
        SOLVE(SMG, outer);
    } else if (strcmp(name, "pfmg") == 0) {
        HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &outer);
        SOLVE(PFMG, outer);
    } else {
        HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &inner);
        HYPRE_StructPFMGSetMaxIter(inner, 1);
        HYPRE_StructPFMGSetTol(inner, 0);
        HYPRE_StructPFMGSetZeroGuess(inner);
        HYPRE_StructPCGCreate(MPI_COMM_WORLD, &outer);
        HYPRE_StructPCGSetTwoNorm(outer, 1);
        HYPRE_StructPCGSetPrecond(outer, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, inner);
        SOLVE(PCG, outer);
        HYPRE_StructPFMGDestroy(inner);
    }
    return iterations;
}

/* Returns the iterations. Couplings that point out of the grid are zero. */
static HYPRE_Int run_round(const char *solver, const double *rows, double *values) {
    HYPRE_StructGrid grid = NULL;
    HYPRE_StructStencil stencil = NULL;
    HYPRE_StructMatrix a = NULL;
    HYPRE_StructVector b = NULL, x = NULL;
    HYPRE_Int offsets[ENTRIES][3] = {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    HYPRE_StructStencilCreate(3, ENTRIES, &stencil);
    for (int entry = 0; entry < ENTRIES; ++entry) {
        HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);
    }
    figure = 0;
    start = MPI_Wtime();
    HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &grid);
    EACH_BOX {
        HYPRE_StructGridSetExtents(grid, box->lo, box->hi);
    }
    HYPRE_StructGridAssemble(grid);
    lap("GridAssemble_ms", 1e3);
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid, stencil, &a);
    HYPRE_StructMatrixSetSymmetric(a, 1);
    HYPRE_StructMatrixInitialize(a);
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, &b);
    HYPRE_StructVectorInitialize(b);
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, &x);
    HYPRE_StructVectorInitialize(x);
    EACH_BOX {
        HYPRE_StructMatrixSetBoxValues(a, box->lo, box->hi, ENTRIES, entries, (double *)rows);
        HYPRE_StructVectorSetBoxValues(b, box->lo, box->hi, (double *)rows);
    }
    EACH_BOX {
        for (HYPRE_Int entry = 1; entry < ENTRIES; ++entry) {
            Box face = *box;
            face.hi[entry - 1] = 0;
            HYPRE_StructMatrixSetBoxValues(a, face.lo, face.hi, 1, &entry, values + largest_box);
        }
    }
    lap("write_ms", 1e3);
    HYPRE_StructMatrixAssemble(a);
    lap("MatrixAssemble_ms", 1e3);
    HYPRE_Int iterations = 0;
    if (strcmp(solver, "cells") == 0) {
        move_cells(a, b);
    } else {
        iterations = solve(solver, a, b, x);
    }
    start = MPI_Wtime();
    EACH_BOX {
        HYPRE_StructVectorGetBoxValues(x, box->lo, box->hi, values);
    }
    lap("read_ms", 1e3);
    HYPRE_StructVectorDestroy(x);
    HYPRE_StructVectorDestroy(b);
    HYPRE_StructMatrixDestroy(a);
    HYPRE_StructStencilDestroy(stencil);
    HYPRE_StructGridDestroy(grid);
    return iterations;
}

int main(int argc, char **argv) {
    if (argc < 8) {
        fputs("usage: calls SOLVER NX NY NZ PX PY PZ [MISSING]\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    HYPRE_Initialize();
    int numbers[7] = {0};
    for (int i = 2; i < argc && i < 9; ++i) {
        numbers[i - 2] = (int)strtol(argv[i], NULL, 10);
    }
    deal_boxes(numbers, numbers + 3, numbers[6]);
    double *rows = calloc(largest_box + 1, sizeof row);
    double *values = calloc(2 * largest_box + 1, sizeof *values);
    for (long value = 0; value < ENTRIES * largest_box; ++value) {
        rows[value] = row[value % ENTRIES];
    }
    HYPRE_Int iterations = 0;
    for (int round = 0; round < ROUNDS; ++round) {
        iterations = run_round(argv[1], rows, values);
    }
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; rank == 0 && i < figure; ++i) {
        printf("%s %.4g ", figures[i].name, figures[i].best);
    }
    if (rank == 0) {
        printf("iterations %d error %d\n", (int)iterations, (int)HYPRE_GetError());
    }
    free(values);
    free(rows);
    free(boxes);
    HYPRE_Finalize();
    MPI_Finalize();
    return 0;
}

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Makes every public Struct call, and writes to PREFIX.RANK how often each reached MPI. Ranks 0 and
 * 1 have four boxes each, and the others have none. test_local_calls.py supplies the rest.
 */
#include "every_call.h"

#include <stdio.h>

enum { side = 8, cells = side * side * side, entries = 7 };

long mpi_calls;
static FILE *record;
static char context[64];
static const char *prefix;
static int rank;

static int all_entries[entries] = {0, 1, 2, 3, 4, 5, 6};
static int ghosts[6] = {1, 1, 1, 1, 1, 1};
static double values[cells * entries];

void note(const char *name) {
    fprintf(record, "%s %s %ld\n", context, name, mpi_calls);
}

static HYPRE_StructGrid make_grid(MPI_Comm comm) {
    const int ranks = comm == MPI_COMM_SELF ? 1 : 2;
    const int boxes = ranks * ranks;
    const int part = ranks == 1 ? 0 : rank;
    HYPRE_StructGrid grid = NULL;
    CALL(HYPRE_StructGridCreate, comm, 3, &grid);
    for (int box = 0; box < boxes && part < ranks; ++box) {
        int lower[3] = {0, box * side / boxes, part * side / ranks};
        int upper[3] = {side - 1, (box + 1) * side / boxes - 1, (part + 1) * side / ranks - 1};
        CALL(HYPRE_StructGridSetExtents, grid, lower, upper);
    }
    CALL(HYPRE_StructGridSetPeriodic, grid, (int[]){0, 0, 0});
    CALL(HYPRE_StructGridSetNumGhost, grid, ghosts);
    CALL(HYPRE_StructGridAssemble, grid);
    return grid;
}

static HYPRE_StructMatrix make_matrix(MPI_Comm comm, HYPRE_StructGrid grid, int is_constant) {
    HYPRE_StructStencil stencil = NULL;
    CALL(HYPRE_StructStencilCreate, 3, entries, &stencil);
    for (int entry = 0; entry < entries; ++entry) {
        int offset[3] = {0, 0, 0};
        offset[entry % 3] = entry == 0 ? 0 : entry <= 3 ? -1 : 1;
        CALL(HYPRE_StructStencilSetElement, stencil, entry, offset);
    }
    HYPRE_StructMatrix a = NULL;
    CALL(HYPRE_StructMatrixCreate, comm, grid, stencil, &a);
    CALL(HYPRE_StructStencilDestroy, stencil);
    CALL(HYPRE_StructMatrixSetSymmetric, a, 0);
    CALL(HYPRE_StructMatrixSetNumGhost, a, ghosts);
    if (is_constant) {
        CALL(HYPRE_StructMatrixSetConstantEntries, a, entries, all_entries);
    }
    CALL(HYPRE_StructMatrixInitialize, a);
    return a;
}

/* A Laplacian with a mass term, and no coupling out of the grid. */
static void write_matrix(HYPRE_StructMatrix a, double diagonal) {
    for (int cell = 0; cell < cells; ++cell) {
        const int at[3] = {cell % side, cell / side % side, cell / side / side};
        for (int entry = 0; entry < entries; ++entry) {
            const int is_outside = at[entry % 3] == (entry <= 3 ? 0 : side - 1);
            values[cell * entries + entry] = entry == 0 ? diagonal : is_outside ? 0 : -1;
        }
    }
    CALL(HYPRE_StructMatrixSetBoxValues, a, (int[]){0, 0, 0}, (int[]){side - 1, side - 1, side - 1},
         entries, all_entries, values);
}

static HYPRE_StructVector make_vector(MPI_Comm comm, HYPRE_StructGrid grid) {
    HYPRE_StructVector vector = NULL;
    CALL(HYPRE_StructVectorCreate, comm, grid, &vector);
    CALL(HYPRE_StructVectorSetNumGhost, vector, ghosts);
    CALL(HYPRE_StructVectorInitialize, vector);
    CALL(HYPRE_StructVectorSetConstantValues, vector, 1);
    CALL(HYPRE_StructVectorAssemble, vector);
    return vector;
}

static System make_system(MPI_Comm comm) {
    HYPRE_StructGrid grid = make_grid(comm);
    const System system = {grid, make_matrix(comm, grid, 0), make_vector(comm, grid),
                           make_vector(comm, grid)};
    write_matrix(system.a, 7);
    CALL(HYPRE_StructMatrixAssemble, system.a);
    write_matrix(system.a, 6.5);
    return system;
}

static void destroy_system(System system) {
    CALL(HYPRE_StructVectorDestroy, system.x);
    CALL(HYPRE_StructVectorDestroy, system.b);
    CALL(HYPRE_StructMatrixDestroy, system.a);
    CALL(HYPRE_StructGridDestroy, system.grid);
}

static void move_values(HYPRE_StructMatrix a, HYPRE_StructVector x) {
    int lo[3] = {1, 1, 1};
    int hi[3] = {6, 6, 6};
    CALL(HYPRE_StructMatrixSetValues, a, lo, entries, all_entries, values);
    CALL(HYPRE_StructMatrixAddToValues, a, lo, entries, all_entries, values);
    CALL(HYPRE_StructMatrixGetValues, a, lo, entries, all_entries, values);
    CALL(HYPRE_StructMatrixAddToBoxValues, a, lo, hi, entries, all_entries, values);
    CALL(HYPRE_StructMatrixGetBoxValues, a, lo, hi, entries, all_entries, values);
    CALL(HYPRE_StructMatrixSetBoxValues2, a, lo, hi, entries, all_entries, lo, hi, values);
    CALL(HYPRE_StructMatrixAddToBoxValues2, a, lo, hi, entries, all_entries, lo, hi, values);
    CALL(HYPRE_StructMatrixGetBoxValues2, a, lo, hi, entries, all_entries, lo, hi, values);
    CALL(HYPRE_StructVectorSetValues, x, lo, 1);
    CALL(HYPRE_StructVectorAddToValues, x, lo, 1);
    CALL(HYPRE_StructVectorGetValues, x, lo, values);
    CALL(HYPRE_StructVectorSetBoxValues, x, lo, hi, values);
    CALL(HYPRE_StructVectorAddToBoxValues, x, lo, hi, values);
    CALL(HYPRE_StructVectorGetBoxValues, x, lo, hi, values);
    CALL(HYPRE_StructVectorSetBoxValues2, x, lo, hi, lo, hi, values);
    CALL(HYPRE_StructVectorAddToBoxValues2, x, lo, hi, lo, hi, values);
    CALL(HYPRE_StructVectorGetBoxValues2, x, lo, hi, lo, hi, values);
}

static void use_files(HYPRE_StructMatrix a, HYPRE_StructVector x) {
    char name[4096];
    snprintf(name, sizeof name, "%s-printed", prefix);
    CALL(HYPRE_StructMatrixPrint, name, a, 1);
    CALL(HYPRE_StructMatrixPrint, name, a, 0);
    CALL(HYPRE_StructMatrixRead, MPI_COMM_WORLD, name, ghosts, &a);
    CALL(HYPRE_StructMatrixDestroy, a);
    CALL(HYPRE_StructVectorPrint, name, x, 1);
    CALL(HYPRE_StructVectorPrint, name, x, 0);
    CALL(HYPRE_StructVectorRead, MPI_COMM_WORLD, name, ghosts, &x);
    CALL(HYPRE_StructVectorDestroy, x);
}

static void use_objects(System system) {
    HYPRE_StructGrid grid = NULL;
    CALL(HYPRE_StructMatrixGetGrid, system.a, &grid);
    move_values(system.a, system.x);
    use_files(system.a, system.x);
    CALL(HYPRE_StructMatrixMatvec, 1, system.a, system.b, 0, system.x);
    CALL(HYPRE_StructDiagScaleSetup, NULL, system.a, system.b, system.x);
    CALL(HYPRE_StructDiagScale, NULL, system.a, system.b, system.x);

    HYPRE_CommPkg package = NULL;
    CALL(HYPRE_StructVectorGetMigrateCommPkg, system.b, system.x, &package);
    CALL(HYPRE_StructVectorMigrate, package, system.b, system.x);
    CALL(HYPRE_CommPkgDestroy, package);

    HYPRE_StructMatrix constant = make_matrix(MPI_COMM_WORLD, grid, 1);
    CALL(HYPRE_StructMatrixSetConstantValues, constant, entries, all_entries, values);
    CALL(HYPRE_StructMatrixAddToConstantValues, constant, entries, all_entries, values);
    CALL(HYPRE_StructMatrixAssemble, constant);
    CALL(HYPRE_StructMatrixDestroy, constant);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    HYPRE_Initialize();
    prefix = argv[1];
    char name[4096];
    snprintf(name, sizeof name, "%s.%d", prefix, rank);
    record = fopen(name, "w");
    for (int run = 0; run < 4; ++run) {
        const double tolerance = run % 2 == 0 ? 0 : 1e-6;
        const int limit = run < 2 ? 1 : 3;
        snprintf(context, sizeof context, "tolerance=%g,limit=%d", tolerance, limit);
        const System system = make_system(MPI_COMM_WORLD);
        const System one_box = make_system(MPI_COMM_SELF);
        use_solvers(system, one_box, tolerance, limit);
        use_objects(system);
        destroy_system(one_box);
        destroy_system(system);
    }
    fclose(record);
    HYPRE_Finalize();
    return MPI_Finalize();
}

/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Times PCG with PFMG on one cube of cells for each rank. scripts/simulate-scaling runs it.
 *
 *     scaling plume|drops SIDE BYTES
 *
 * The number of ranks must be a cube. Each touches BYTES of the heap first. It prints the
 * iterations, the true residual, the slowest rank's seconds for Setup and for Solve, and the most
 * and the mean bytes that a rank held. It must be linked with --wrap for each function below that
 * has such a name.
 */
#include <HYPRE_struct_ls.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRIES = 4 };

static double held, most_held;

static void *counted(void *data) {
    held += (double)malloc_usable_size(data);
    most_held = fmax(most_held, held);
    return data;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage): the linker's names */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *data, size_t bytes);
void __real_free(void *data);

void *__wrap_malloc(size_t bytes) {
    return counted(__real_malloc(bytes));
}
void *__wrap_calloc(size_t count, size_t size) {
    return counted(__real_calloc(count, size));
}
void *__wrap_realloc(void *data, size_t bytes) {
    held -= (double)malloc_usable_size(data);
    return counted(__real_realloc(data, bytes));
}
void __wrap_free(void *data) {
    held -= (double)malloc_usable_size(data);
    __real_free(data);
}
/* NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage) */

static int has_drops, length;

/* In [-0.5, 0.5). */
static double noise(int i, int j, int k, int seed) {
    const int indices[] = {i, j, k};
    unsigned long long bits = seed;
    for (int axis = 0; axis < 3; ++axis) {
        bits = (bits + indices[axis] + 1) * 0x9E3779B97F4A7C15ULL;
        bits ^= bits >> 29;
    }
    return (double)((bits * 0xBF58476D1CE4E5B9ULL) >> 11) * 0x1p-53 - 0.5;
}

/* The mini-app's problems of these names. */
static double density(const int *cell) {
    static const double sharpness[] = {0.6, 1.7, 2.3}, centre[] = {0.35, 0.48, 0.54};
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double offset =
            cell[axis] % 12 - 5.5 - 4 * noise(cell[0] / 12, cell[1] / 12, cell[2] / 12, axis);
        const double place = (cell[axis] + 0.5) / length - centre[axis];
        sum += has_drops ? offset * offset : sharpness[axis] * (cos(2 * M_PI * place) - 1);
    }
    return !has_drops ? 1 - 0.86 * exp(sum) : sum < 3.5 * 3.5 ? 1e-3 : 1;
}

/* Sets the diagonal and the couplings to the lower neighbours, and returns b. */
static double write_row(const int *cell, double *row) {
    const double own = density(cell);
    double wave = 1;
    for (int axis = 0; axis < 3; ++axis) {
        for (int step = -1; step <= 1; step += 2) {
            int other[] = {cell[0], cell[1], cell[2]};
            other[axis] += step;
            const int is_inside = other[axis] >= 0 && other[axis] < length;
            const double face = is_inside ? 2 / (own + density(other)) : 0;
            row[0] += is_inside ? face : has_drops || (axis == 0 && step > 0) ? 2 / own : 0;
            row[1 + axis] -= step < 0 ? face : 0;
        }
        wave *= cos(2 * M_PI * (axis + 1) * (cell[axis] + 0.5) / length + 1.3 + 0.4 * axis);
    }
    return wave + noise(cell[0], cell[1], cell[2], 1);
}

static double over_ranks(double value, MPI_Op operation) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
    return value;
}

static double norm(HYPRE_StructVector vector, HYPRE_Int *lo, HYPRE_Int *hi, size_t cells) {
    double *values = malloc(cells * sizeof *values);
    double sum = 0;
    HYPRE_StructVectorGetBoxValues(vector, lo, hi, values);
    for (size_t at = 0; at < cells; ++at) {
        sum += values[at] * values[at];
    }
    free(values);
    return sqrt(over_ranks(sum, MPI_SUM));
}

/* Returns the true residual. */
static double solve(HYPRE_Int *lo, int side, HYPRE_Int *iterations, double *seconds) {
    HYPRE_Int hi[] = {lo[0] + side - 1, lo[1] + side - 1, lo[2] + side - 1};
    HYPRE_StructGrid grid = NULL;
    HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &grid);
    HYPRE_StructGridSetExtents(grid, lo, hi);
    HYPRE_StructGridAssemble(grid);
    HYPRE_StructStencil stencil = NULL;
    HYPRE_StructStencilCreate(3, ENTRIES, &stencil);
    HYPRE_Int entries[ENTRIES] = {0, 1, 2, 3};
    for (int entry = 0; entry < ENTRIES; ++entry) {
        HYPRE_Int offset[] = {-(entry == 1), -(entry == 2), -(entry == 3)};
        HYPRE_StructStencilSetElement(stencil, entry, offset);
    }
    HYPRE_StructMatrix a = NULL;
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid, stencil, &a);
    HYPRE_StructMatrixSetSymmetric(a, 1);
    HYPRE_StructMatrixInitialize(a);
    HYPRE_StructVector b = NULL, x = NULL;
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, &b);
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, &x);
    HYPRE_StructVectorInitialize(b);
    HYPRE_StructVectorInitialize(x);
    const int cells = side * side * side;
    double *rows = calloc(cells, ENTRIES * sizeof *rows), *sources = calloc(cells, sizeof *sources);
    for (int at = 0; at < cells; ++at) {
        const int cell[] = {lo[0] + at % side, lo[1] + at / side % side, lo[2] + at / side / side};
        sources[at] = write_row(cell, rows + (size_t)ENTRIES * at);
    }
    HYPRE_StructMatrixSetBoxValues(a, lo, hi, ENTRIES, entries, rows);
    HYPRE_StructVectorSetBoxValues(b, lo, hi, sources);
    free(rows);
    free(sources);
    HYPRE_StructMatrixAssemble(a);
    HYPRE_StructVectorAssemble(b);
    HYPRE_StructVectorAssemble(x);

    HYPRE_StructSolver pcg = NULL, pfmg = NULL;
    HYPRE_StructPCGCreate(MPI_COMM_WORLD, &pcg);
    HYPRE_StructPCGSetTol(pcg, 1e-8);
    HYPRE_StructPCGSetMaxIter(pcg, 200);
    HYPRE_StructPCGSetTwoNorm(pcg, 1);
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);
    HYPRE_StructPFMGSetTol(pfmg, 0);
    HYPRE_StructPFMGSetMaxIter(pfmg, 1);
    HYPRE_StructPFMGSetZeroGuess(pfmg);
    HYPRE_StructPFMGSetSkipRelax(pfmg, 0);
    HYPRE_StructPCGSetPrecond(pcg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
    for (int call = 0; call < 2; ++call) {
        over_ranks(0, MPI_MAX);
        const double start = MPI_Wtime();
        (call == 0 ? HYPRE_StructPCGSetup : HYPRE_StructPCGSolve)(pcg, a, b, x);
        seconds[call] = over_ranks(MPI_Wtime() - start, MPI_MAX);
    }
    HYPRE_StructPCGGetNumIterations(pcg, iterations);
    HYPRE_StructPCGDestroy(pcg);
    HYPRE_StructPFMGDestroy(pfmg);

    const double norm_of_b = norm(b, lo, hi, cells);
    HYPRE_StructMatrixMatvec(-1, a, x, 1, b);
    const double residual = norm(b, lo, hi, cells) / norm_of_b;
    HYPRE_StructVectorDestroy(x);
    HYPRE_StructVectorDestroy(b);
    HYPRE_StructMatrixDestroy(a);
    HYPRE_StructStencilDestroy(stencil);
    HYPRE_StructGridDestroy(grid);
    return residual;
}

/* On a cluster, an application has faulted most pages in before it solves. */
static void touch_pages(long bytes) {
    /* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
    extern const volatile char __ehdr_start[], __etext[];
    for (const volatile char *code = __ehdr_start; code < __etext; code += 4096) {
        (void)*code;
    }
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    char *heap = __real_malloc(bytes);
    explicit_bzero(heap, bytes);
    over_ranks(0, MPI_MAX);
    __real_free(heap);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = 0, ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int along = (int)lround(cbrt(ranks));
    const int side = argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (side < 1 || along * along * along != ranks) {
        fputs("usage: scaling plume|drops SIDE BYTES, on a cubic number of ranks\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    has_drops = strcmp(argv[1], "drops") == 0;
    length = along * side;
    HYPRE_Int lo[] = {rank % along * side, rank / along % along * side,
                      rank / along / along * side};
    HYPRE_Int iterations = 0;
    double seconds[2];
    HYPRE_Initialize();
    touch_pages(strtol(argv[3], NULL, 10));
    const double residual = solve(lo, side, &iterations, seconds);
    const double most = over_ranks(most_held, MPI_MAX), all = over_ranks(most_held, MPI_SUM);
    if (rank == 0) {
        printf("%d %g %g %g %.0f %.0f\n", (int)iterations, residual, seconds[0], seconds[1], most,
               all / ranks);
    }
    HYPRE_Finalize();
    MPI_Finalize();
    return 0;
}

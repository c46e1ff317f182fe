// SPDX-License-Identifier: Apache-2.0 OR MIT
// slabs pcg|cbcg pfmg|ilu: solves a 3D problem whose answer is known, with a slab on each rank.
#include "hypre-overlay/runtime/counters.hpp"

#include <HYPRE_struct_ls.h>
#include <_hypre_utilities.h>
#include <cmath>
#include <cstdio>
#include <string>

namespace {

constexpr HYPRE_Int side = 20;
constexpr HYPRE_Int planes = 14; // on each rank

struct System {
    HYPRE_StructMatrix a;
    HYPRE_StructVector b;
    HYPRE_StructVector x;
};

HYPRE_Int solve(MPI_Comm comm, const System &system, bool cbcg, bool ilu) {
    HYPRE_StructSolver inner = nullptr;
    if (ilu) {
        HYPRE_StructBlockILUCreate(comm, &inner);
    } else {
        HYPRE_StructPFMGCreate(comm, &inner);
        HYPRE_StructPFMGSetMaxIter(inner, 1);
        HYPRE_StructPFMGSetTol(inner, 0);
        HYPRE_StructPFMGSetZeroGuess(inner);
    }
    HYPRE_StructSolver outer = nullptr;
    HYPRE_Int iterations = 0;
    (cbcg ? HYPRE_StructCBCGCreate : HYPRE_StructPCGCreate)(comm, &outer);
    (cbcg ? HYPRE_StructCBCGSetTol : HYPRE_StructPCGSetTol)(outer, 1e-10);
    (cbcg ? HYPRE_StructCBCGSetPrecond : HYPRE_StructPCGSetPrecond)(
        outer, ilu ? HYPRE_StructBlockILUSolve : HYPRE_StructPFMGSolve,
        ilu ? HYPRE_StructBlockILUSetup : HYPRE_StructPFMGSetup, inner);
    (cbcg ? HYPRE_StructCBCGSetup : HYPRE_StructPCGSetup)(outer, system.a, system.b, system.x);
    (cbcg ? HYPRE_StructCBCGSolve : HYPRE_StructPCGSolve)(outer, system.a, system.b, system.x);
    (cbcg ? HYPRE_StructCBCGGetNumIterations : HYPRE_StructPCGGetNumIterations)(outer, &iterations);
    (cbcg ? HYPRE_StructCBCGDestroy : HYPRE_StructPCGDestroy)(outer);
    (ilu ? HYPRE_StructBlockILUDestroy : HYPRE_StructPFMGDestroy)(inner);
    return iterations;
}

} // namespace

int main(int argc, char **argv) {
    hypre_MPI_Init(&argc, &argv);
    HYPRE_Initialize();
    const MPI_Comm comm = hypre_MPI_COMM_WORLD;
    HYPRE_Int rank = 0;
    HYPRE_Int ranks = 0;
    hypre_MPI_Comm_rank(comm, &rank);
    hypre_MPI_Comm_size(comm, &ranks);
    const auto exact = [=](HYPRE_Int i, HYPRE_Int j, HYPRE_Int k) {
        const bool inside =
            i >= 0 && j >= 0 && k >= 0 && i < side && j < side && k < ranks * planes;
        return inside ? (7 * i + 3 * j + 5 * k) % 11 : 0.0;
    };
    HYPRE_Int lower[] = {0, 0, rank * planes};
    HYPRE_Int upper[] = {side - 1, side - 1, (rank + 1) * planes - 1};
    const auto for_each_cell = [&](const auto &visit) {
        for (HYPRE_Int n = 0; n < side * side * planes; ++n) {
            HYPRE_Int cell[] = {n % side, n / side % side, lower[2] + n / side / side};
            visit(cell, cell[0], cell[1], cell[2]);
        }
    };

    HYPRE_StructGrid grid = nullptr;
    HYPRE_StructGridCreate(comm, 3, &grid);
    HYPRE_StructGridSetExtents(grid, lower, upper);
    HYPRE_StructGridAssemble(grid);
    HYPRE_StructStencil stencil = nullptr;
    HYPRE_StructStencilCreate(3, 4, &stencil);
    HYPRE_Int entries[] = {0, 1, 2, 3};
    HYPRE_Int offsets[4][3] = {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    for (const HYPRE_Int entry : entries) {
        HYPRE_StructStencilSetElement(stencil, entry, offsets[entry]);
    }
    System system{};
    HYPRE_StructMatrixCreate(comm, grid, stencil, &system.a);
    HYPRE_StructMatrixSetSymmetric(system.a, 1);
    HYPRE_StructMatrixInitialize(system.a);
    for (HYPRE_StructVector *vector : {&system.b, &system.x}) {
        HYPRE_StructVectorCreate(comm, grid, vector);
        HYPRE_StructVectorInitialize(*vector);
    }
    for_each_cell([&](HYPRE_Int *cell, HYPRE_Int i, HYPRE_Int j, HYPRE_Int k) {
        double row[] = {6, i > 0 ? -1.0 : 0, j > 0 ? -1.0 : 0, k > 0 ? -1.0 : 0};
        HYPRE_StructMatrixSetValues(system.a, cell, 4, entries, row);
        HYPRE_StructVectorSetValues(system.b, cell,
                                    6 * exact(i, j, k) - exact(i - 1, j, k) - exact(i + 1, j, k) -
                                        exact(i, j - 1, k) - exact(i, j + 1, k) -
                                        exact(i, j, k - 1) - exact(i, j, k + 1));
    });
    HYPRE_StructMatrixAssemble(system.a);

    const HYPRE_Int iterations =
        solve(comm, system, argv[1] == std::string("cbcg"), argv[2] == std::string("ilu"));

    int wrong = 0;
    for_each_cell([&](HYPRE_Int *cell, HYPRE_Int i, HYPRE_Int j, HYPRE_Int k) {
        double value = -1;
        HYPRE_StructVectorGetValues(system.x, cell, &value);
        wrong += std::abs(value - exact(i, j, k)) < 1e-6 ? 0 : 1;
    });
    printf("rank %d: %d iterations, %d wrong cells, %lld overlaps\n", rank, iterations, wrong,
           hypre_ep::counters.overlaps);
    HYPRE_StructVectorDestroy(system.x);
    HYPRE_StructVectorDestroy(system.b);
    HYPRE_StructMatrixDestroy(system.a);
    HYPRE_StructStencilDestroy(stencil);
    HYPRE_StructGridDestroy(grid);
    HYPRE_Finalize();
    hypre_MPI_Finalize();
    return 0;
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Callers that reach a grid's boxes by other ways than the usual Struct calls.
#include "tests/support/caller.hpp"

#include <HYPRE_sstruct_mv.h>
#include <numeric>

namespace CALLER {
namespace {

// Calls `visit(box number, cell)`.
template <class Visit>
void for_each_cell(const System &system, const Visit &visit) {
    for (int number = 0; number < static_cast<int>(system.own.size()); ++number) {
        system.own[number].for_each([&](Index cell) { visit(number, cell.data()); });
    }
}

double &diagonal_at(HYPRE_StructMatrix a, int number, int *cell) {
    const int centre = hypre_StructStencilElementRank(hypre_StructMatrixStencil(a), Index{}.data());
    return *hypre_StructMatrixBoxDataValue(a, number, centre, cell);
}

HYPRE_Int scale_by_diagonal(HYPRE_StructSolver system, HYPRE_StructMatrix a, HYPRE_StructVector r,
                            HYPRE_StructVector z) {
    for_each_cell(*reinterpret_cast<System *>(system), [&](int number, int *cell) {
        *hypre_StructVectorBoxDataValue(z, number, cell) =
            *hypre_StructVectorBoxDataValue(r, number, cell) / diagonal_at(a, number, cell);
    });
    return 0;
}

Outcome solve_on(System &system, HYPRE_StructMatrix a, const Solvers &solvers) {
    std::swap(system.a, a);
    solvers.set_up(system);
    Outcome outcome = solvers.solve(system);
    std::swap(system.a, a);
    return outcome;
}

Outcome solve_on_sstruct(System &system, MPI_Comm comm, const Solvers &solvers) {
    const Problem &problem = system.problem;
    HYPRE_SStructGrid grid = nullptr;
    HYPRE_SStructGridCreate(comm, problem.ndim, 1, &grid);
    for (Box box : system.own) {
        HYPRE_SStructGridSetExtents(grid, 0, box.lower.data(), box.upper.data());
    }
    HYPRE_SStructVariable variable = HYPRE_SSTRUCT_VARIABLE_CELL;
    HYPRE_SStructGridSetVariables(grid, 0, 1, &variable);
    HYPRE_SStructGridAssemble(grid);

    std::vector<Index> offsets = problem.offsets();
    HYPRE_SStructStencil stencil = nullptr;
    HYPRE_SStructStencilCreate(problem.ndim, static_cast<int>(offsets.size()), &stencil);
    for (int entry = 0; entry < static_cast<int>(offsets.size()); ++entry) {
        HYPRE_SStructStencilSetEntry(stencil, entry, offsets[entry].data(), 0);
    }
    HYPRE_SStructGraph graph = nullptr;
    HYPRE_SStructGraphCreate(comm, grid, &graph);
    HYPRE_SStructGraphSetObjectType(graph, HYPRE_STRUCT);
    HYPRE_SStructGraphSetStencil(graph, 0, 0, stencil);
    HYPRE_SStructGraphAssemble(graph);

    HYPRE_SStructMatrix matrix = nullptr;
    HYPRE_SStructMatrixCreate(comm, graph, &matrix);
    HYPRE_SStructMatrixSetObjectType(matrix, HYPRE_STRUCT);
    HYPRE_SStructMatrixSetSymmetric(matrix, 0, 0, 0, problem.symmetric ? 1 : 0);
    HYPRE_SStructMatrixInitialize(matrix);
    void *object = nullptr;
    HYPRE_SStructMatrixGetObject(matrix, &object);
    auto *a = static_cast<HYPRE_StructMatrix>(object);
    std::swap(system.a, a);
    system.write_matrix(1);
    std::swap(system.a, a);
    HYPRE_SStructMatrixAssemble(matrix);

    Outcome outcome = solve_on(system, a, solvers);
    HYPRE_SStructMatrixDestroy(matrix);
    HYPRE_SStructGraphDestroy(graph);
    HYPRE_SStructStencilDestroy(stencil);
    HYPRE_SStructGridDestroy(grid);
    return outcome;
}

} // namespace

Outcome solve_with(Access access, const Problem &problem, MPI_Comm comm,
                   const std::string &prefix) {
    System system(problem, comm);
    const Solvers solvers(problem, comm);
    if (access == Access::sstruct_matrix) {
        return solve_on_sstruct(system, comm, solvers);
    }
    if (access == Access::read_matrix) {
        HYPRE_StructMatrixPrint(prefix.c_str(), system.a, 0);
        HYPRE_StructMatrixDestroy(system.a);
        HYPRE_StructMatrixRead(comm, prefix.c_str(), std::vector<int>(6, 1).data(), &system.a);
    } else if (access == Access::raw_writes) {
        solvers.set_up(system);
        for_each_cell(system,
                      [&](int number, int *cell) { diagonal_at(system.a, number, cell) *= 1.5; });
        HYPRE_StructMatrixAssemble(system.a);
    } else {
        HYPRE_StructPCGSetPrecond(solvers.outer.handle, scale_by_diagonal,
                                  HYPRE_StructDiagScaleSetup,
                                  reinterpret_cast<HYPRE_StructSolver>(&system));
    }
    return solve_on(system, system.a, solvers);
}

std::vector<double> move_cells(const Problem &problem, MPI_Comm comm) {
    const System system(problem, comm);
    Random random(problem.seed);
    const auto count = static_cast<int>(problem.offsets().size());
    std::vector<int> entries(count);
    std::iota(entries.begin(), entries.end(), 0);
    std::vector<double> got;
    for (int step = 0; step < 600; ++step) {
        // As short as a caller's, and at times outside the grid.
        std::vector<int> cell(problem.ndim);
        for (int axis = 0; axis < problem.ndim; ++axis) {
            cell[axis] =
                random.between(problem.bounds.lower[axis] - 1, problem.bounds.upper[axis] + 1);
        }
        std::vector<double> values(count + 1);
        std::iota(values.begin(), values.end(), step);
        const bool adds = random.one_in(2);
        const int first = random.between(0, count - 1);
        (adds ? HYPRE_StructMatrixAddToValues : HYPRE_StructMatrixSetValues)(
            system.a, cell.data(), count - first, &entries[first], values.data());
        (adds ? HYPRE_StructVectorAddToValues : HYPRE_StructVectorSetValues)(system.x, cell.data(),
                                                                             step);
        HYPRE_StructMatrixGetValues(system.a, cell.data(), count, entries.data(), values.data());
        HYPRE_StructVectorGetValues(system.x, cell.data(), &values.back());
        got.insert(got.end(), values.begin(), values.end());
    }
    const std::vector<double> x = system.values_of(system.x);
    got.insert(got.end(), x.begin(), x.end());
    return got;
}

} // namespace CALLER

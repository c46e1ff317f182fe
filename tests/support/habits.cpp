// SPDX-License-Identifier: Apache-2.0 OR MIT
// The ways in which other applications call PFMG.
#include "tests/support/caller.hpp"

#include <numeric>

namespace CALLER {
namespace {

HYPRE_StructVector new_vector(const System &system, MPI_Comm comm, int ghosts) {
    HYPRE_StructVector vector = nullptr;
    HYPRE_StructVectorCreate(comm, system.grid, &vector);
    HYPRE_StructVectorSetNumGhost(vector, std::vector<int>(6, ghosts).data());
    HYPRE_StructVectorInitialize(vector);
    HYPRE_StructVectorAssemble(vector);
    return vector;
}

void make_one_cycle(HYPRE_StructSolver pfmg, double tolerance) {
    HYPRE_StructPFMGSetMaxIter(pfmg, 1);
    HYPRE_StructPFMGSetTol(pfmg, tolerance);
    HYPRE_StructPFMGSetZeroGuess(pfmg);
}

// New vectors for every solve.
void like_amrex(const System &system, HYPRE_StructSolver pfmg, MPI_Comm comm) {
    for (int solve = 0; solve < 3; ++solve) {
        HYPRE_StructVector b = new_vector(system, comm, 1);
        HYPRE_StructVector x = new_vector(system, comm, 1);
        hypre_StructAxpy(solve, system.b, b);
        (solve == 0 ? HYPRE_StructPFMGSetup : HYPRE_StructPFMGSolve)(pfmg, system.a, b, x);
        hypre_StructAxpy(1, x, system.x);
        HYPRE_StructVectorDestroy(b);
        HYPRE_StructVectorDestroy(x);
    }
}

// The matrix cell by cell, b without ghosts, and x on grown boxes.
void like_ibamr(const System &system, HYPRE_StructSolver pfmg, MPI_Comm comm) {
    const std::vector<Index> offsets = system.problem.offsets();
    for (Box box : system.own) {
        box.for_each([&](Index cell) {
            for (int entry = 0; entry < static_cast<int>(offsets.size()); ++entry) {
                double value = 2 * system.problem.coefficient(cell, offsets[entry]);
                HYPRE_StructMatrixSetValues(system.a, cell.data(), 1, &entry, &value);
            }
        });
        for (int axis = 0; axis < system.problem.ndim; ++axis) {
            --box.lower[axis];
            ++box.upper[axis];
        }
        std::vector<double> guess(box.cells(), 0.25);
        HYPRE_StructVectorSetBoxValues(system.x, box.lower.data(), box.upper.data(), guess.data());
    }
    HYPRE_StructMatrixAssemble(system.a);
    HYPRE_StructVector b = new_vector(system, comm, 0);
    hypre_StructCopy(system.b, b);
    HYPRE_StructPFMGSetup(pfmg, system.a, b, system.x);
    HYPRE_StructPFMGSolve(pfmg, system.a, b, system.x);
    HYPRE_StructVectorDestroy(b);
}

void like_parflow(const System &system, HYPRE_StructSolver pfmg) {
    make_one_cycle(pfmg, 1e-30);
    HYPRE_StructPFMGSetRelaxType(pfmg, 3);
    std::array<double, 3> spacing{1, 1.5, 0.3};
    HYPRE_StructPFMGSetDxyz(pfmg, spacing.data());
    HYPRE_StructPFMGSetup(pfmg, system.a, system.b, system.x);
    for (const Box &box : system.own) {
        hypre_Box where = internal_box(box, system.problem.ndim);
        std::vector<double> values(box.cells(), 1.5);
        hypre_StructVectorSetBoxValues(system.b, &where, &where, values.data(), 0, -1, 0);
    }
    HYPRE_StructPFMGSolve(pfmg, system.a, system.b, system.x);
}

// It clears box 0 before it writes, and brings its own outer loop.
void like_petsc(const System &system, HYPRE_StructSolver pfmg, MPI_Comm comm) {
    std::vector<int> entries(system.problem.offsets().size());
    std::iota(entries.begin(), entries.end(), 0);
    hypre_Box where = internal_box(system.own.at(0), system.problem.ndim);
    hypre_StructMatrixClearBoxValues(system.a, &where, static_cast<int>(entries.size()),
                                     entries.data(), 0, 1);
    system.write_matrix(0.9);
    HYPRE_StructMatrixAssemble(system.a);

    HYPRE_StructVector r = new_vector(system, comm, 1);
    HYPRE_StructVector z = new_vector(system, comm, 1);
    make_one_cycle(pfmg, 0);
    HYPRE_StructPFMGSetup(pfmg, system.a, r, z);
    for (int iteration = 0; iteration < 4; ++iteration) {
        hypre_StructCopy(system.b, r);
        HYPRE_StructMatrixMatvec(-1, system.a, system.x, 1, r);
        HYPRE_StructPFMGSolve(pfmg, system.a, r, z);
        hypre_StructAxpy(1, z, system.x);
    }
    HYPRE_StructVectorDestroy(r);
    HYPRE_StructVectorDestroy(z);
}

// It adds to the diagonal between solves, and asks for RelChange.
void like_snac(const System &system, HYPRE_StructSolver pfmg) {
    const std::vector<Index> offsets = system.problem.offsets();
    int centre =
        static_cast<int>(std::find(offsets.begin(), offsets.end(), Index{}) - offsets.begin());
    HYPRE_StructPFMGSetRelChange(pfmg, 1);
    HYPRE_StructPFMGSetup(pfmg, system.a, system.b, system.x);
    for (int solve = 0; solve < 2; ++solve) {
        for (Box box : system.own) {
            std::vector<double> values(box.cells(), 0.01);
            HYPRE_StructMatrixAddToBoxValues(system.a, box.lower.data(), box.upper.data(), 1,
                                             &centre, values.data());
        }
        HYPRE_StructPFMGSolve(pfmg, system.a, system.b, system.x);
    }
}

} // namespace

Outcome solve_like(Habit habit, const Problem &problem, MPI_Comm comm) {
    const System system(problem, comm);
    HYPRE_StructSolver pfmg = nullptr;
    HYPRE_StructPFMGCreate(comm, &pfmg);
    HYPRE_StructPFMGSetLogging(pfmg, 1);
    switch (habit) {
    case Habit::amrex:
        like_amrex(system, pfmg, comm);
        break;
    case Habit::ibamr:
        like_ibamr(system, pfmg, comm);
        break;
    case Habit::parflow:
        like_parflow(system, pfmg);
        break;
    case Habit::petsc:
        like_petsc(system, pfmg, comm);
        break;
    case Habit::snac:
        like_snac(system, pfmg);
        break;
    }
    Outcome outcome{0, HYPRE_GetError(), 0, system.values_of(system.x)};
    HYPRE_StructPFMGGetNumIterations(pfmg, &outcome.iterations);
    if (habit != Habit::petsc) { // with no tolerance, hypre logs no residual
        HYPRE_StructPFMGGetFinalRelativeResidualNorm(pfmg, &outcome.residual);
    }
    HYPRE_StructPFMGDestroy(pfmg);
    return outcome;
}

} // namespace CALLER

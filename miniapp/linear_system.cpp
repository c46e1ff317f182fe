// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/linear_system.hpp"

#include "miniapp/gpu.hpp"
#include "miniapp/phase.hpp"

#include <numeric>
#include <utility>

namespace miniapp {
namespace {

using HypreIndex = std::array<HYPRE_Int, 3>;

HypreIndex for_hypre(const Index &index) {
    return {index[0], index[1], index[2]};
}

void set_values(HYPRE_StructVector vector, const Box &box, double *values) {
    HYPRE_StructVectorSetBoxValues(vector, for_hypre(box.lower).data(), for_hypre(box.upper).data(),
                                   values);
}

} // namespace

void LinearSystem::create_grid(MPI_Comm comm) {
    HYPRE_StructGridCreate(comm, input_.dimensions, &grid_);
    for (const Patch *patch : patches_) {
        HYPRE_StructGridSetExtents(grid_, for_hypre(patch->box.lower).data(),
                                   for_hypre(patch->box.upper).data());
    }
    const Box bounds = input_.grid.bounds();
    HypreIndex periods{};
    for (int axis = 0; axis < 3; ++axis) {
        periods[axis] = input_.grid.periodic[axis] ? bounds.size(axis) : 0;
    }
    HYPRE_StructGridSetPeriodic(grid_, periods.data());
    HYPRE_StructGridAssemble(grid_);
}

void LinearSystem::create_stencil() {
    const std::vector<Index> offsets = input_.stencil();
    HYPRE_StructStencilCreate(input_.dimensions, static_cast<HYPRE_Int>(offsets.size()), &stencil_);
    for (size_t entry = 0; entry < offsets.size(); ++entry) {
        HYPRE_StructStencilSetElement(stencil_, static_cast<HYPRE_Int>(entry),
                                      for_hypre(offsets[entry]).data());
    }
}

void LinearSystem::create_matrix(MPI_Comm comm) {
    const Phase phase("Create matrix");
    create_grid(comm);
    create_stencil();
    std::array<HYPRE_Int, 6> ghosts{1, 1, 1, 1, 1, 1};
    HYPRE_StructMatrixDestroy(matrix_);
    HYPRE_StructMatrixCreate(comm, grid_, stencil_, &matrix_);
    HYPRE_StructMatrixSetSymmetric(matrix_, input_.symmetric ? 1 : 0);
    HYPRE_StructMatrixSetNumGhost(matrix_, ghosts.data());
    HYPRE_StructMatrixInitialize(matrix_);
}

void LinearSystem::write_matrix(const Equation &equation, int step) const {
    const Phase phase("Write matrix");
    std::vector<HYPRE_Int> entries(input_.stencil().size());
    std::iota(entries.begin(), entries.end(), 0);
    Carrier carrier(input_.device);
    for (const Patch *patch : patches_) {
        std::vector<double> values = equation.coefficients(patch->box, step);
        HYPRE_StructMatrixSetBoxValues(
            matrix_, for_hypre(patch->box.lower).data(), for_hypre(patch->box.upper).data(),
            static_cast<HYPRE_Int>(entries.size()), entries.data(), carrier.to_hypre(values));
    }
}

void LinearSystem::assemble_matrix() const {
    const Phase phase("Assemble matrix");
    HYPRE_StructMatrixAssemble(matrix_);
}

void LinearSystem::create_vector(MPI_Comm comm, HYPRE_StructVector &vector) const {
    HYPRE_StructVectorDestroy(vector);
    HYPRE_StructVectorCreate(comm, grid_, &vector);
    HYPRE_StructVectorInitialize(vector);
}

void LinearSystem::write_vectors(MPI_Comm comm, bool create) {
    const Phase phase("Write vectors");
    Carrier carrier(input_.device);
    if (create) {
        create_vector(comm, b_);
    }
    for (Patch *patch : patches_) {
        set_values(b_, patch->box, carrier.to_hypre(patch->rhs));
    }
    if (create) {
        HYPRE_StructVectorAssemble(b_);
        create_vector(comm, x_);
    }
    // Without a guess, x keeps the last solution.
    if (input_.zero_guess) {
        for (const Patch *patch : patches_) {
            std::vector<double> zeros(patch->box.cells());
            set_values(x_, patch->box, carrier.to_hypre(zeros));
        }
    }
    if (create) {
        HYPRE_StructVectorAssemble(x_);
    }
}

void LinearSystem::set_up_solver(MPI_Comm comm) {
    const Phase phase("Set-up");
    solver_.reset();
    solver_ = std::make_unique<Solver>(comm, input_.parameters);
    solver_->set_up(matrix_, b_, x_);
}

Convergence LinearSystem::solve() const {
    const Phase phase("Solve");
    return solver_->solve(matrix_, b_, x_);
}

void LinearSystem::read_solution() const {
    const Phase phase("Read solution");
    Carrier carrier(input_.device);
    std::vector<double> values;
    for (Patch *patch : patches_) {
        values.resize(patch->box.cells());
        HYPRE_StructVectorGetBoxValues(x_, for_hypre(patch->box.lower).data(),
                                       for_hypre(patch->box.upper).data(),
                                       carrier.room_for(values));
        carrier.from_hypre(values);
        const Box stored = patch->box.grown();
        patch->solution.assign(stored.cells(), 0);
        auto value = values.begin();
        patch->box.for_each(
            [&](const Index &cell) { patch->solution[stored.offset(cell)] = *value++; });
    }
}

void LinearSystem::destroy_grid_and_stencil() {
    HYPRE_StructStencilDestroy(std::exchange(stencil_, nullptr));
    HYPRE_StructGridDestroy(std::exchange(grid_, nullptr));
}

void LinearSystem::destroy() {
    solver_.reset();
    HYPRE_StructVectorDestroy(std::exchange(x_, nullptr));
    HYPRE_StructVectorDestroy(std::exchange(b_, nullptr));
    HYPRE_StructMatrixDestroy(std::exchange(matrix_, nullptr));
}

} // namespace miniapp

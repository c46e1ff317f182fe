// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/linear_system.hpp"

#include "miniapp/run/gpu.hpp"
#include "miniapp/run/timing/profiler_range.hpp"

#include <chrono>
#include <numeric>

namespace miniapp {
namespace {

using HypreIndex = std::array<HYPRE_Int, 3>;

HypreIndex for_hypre(const Index &index) {
    return {index[0], index[1], index[2]};
}

// The old object goes first, as in Uintah, so that the two never take memory at once.
template <class Owner, class Create, class... Arguments>
void create(Owner &owner, Create create_object, Arguments... arguments) {
    owner.reset();
    typename Owner::pointer object = nullptr;
    create_object(arguments..., &object);
    owner.reset(object);
}

template <class Action>
double seconds_of(bool on_device, const Action &action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    if (on_device) {
        wait_for_gpu();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void set_values(HYPRE_StructVector vector, const Box &box, double *values) {
    HYPRE_StructVectorSetBoxValues(vector, for_hypre(box.lower).data(), for_hypre(box.upper).data(),
                                   values);
}

} // namespace

void LinearSystem::create_grid(MPI_Comm comm) {
    create(grid_, HYPRE_StructGridCreate, comm, input_.dimensions);
    for (const Patch *patch : patches_) {
        HYPRE_StructGridSetExtents(grid_.get(), for_hypre(patch->box.lower).data(),
                                   for_hypre(patch->box.upper).data());
    }
    const Box bounds = input_.grid.bounds();
    HypreIndex periods{};
    for (int axis = 0; axis < 3; ++axis) {
        periods[axis] = input_.grid.periodic[axis] ? bounds.size(axis) : 0;
    }
    HYPRE_StructGridSetPeriodic(grid_.get(), periods.data());
    HYPRE_StructGridAssemble(grid_.get());
}

void LinearSystem::create_stencil() {
    const std::vector<Index> offsets = input_.stencil();
    create(stencil_, HYPRE_StructStencilCreate, input_.dimensions,
           static_cast<HYPRE_Int>(offsets.size()));
    for (size_t entry = 0; entry < offsets.size(); ++entry) {
        HYPRE_StructStencilSetElement(stencil_.get(), static_cast<HYPRE_Int>(entry),
                                      for_hypre(offsets[entry]).data());
    }
}

void LinearSystem::create_matrix(MPI_Comm comm) {
    const ProfilerRange range("Create matrix");
    create_grid(comm);
    create_stencil();
    std::array<HYPRE_Int, 6> ghosts{1, 1, 1, 1, 1, 1};
    create(matrix_, HYPRE_StructMatrixCreate, comm, grid_.get(), stencil_.get());
    HYPRE_StructMatrixSetSymmetric(matrix_.get(), input_.symmetric ? 1 : 0);
    HYPRE_StructMatrixSetNumGhost(matrix_.get(), ghosts.data());
    HYPRE_StructMatrixInitialize(matrix_.get());
}

double LinearSystem::write_matrix(const Equation &equation, int step) const {
    const ProfilerRange range("Write matrix");
    std::vector<HYPRE_Int> entries(input_.stencil().size());
    std::iota(entries.begin(), entries.end(), 0);
    StagingBuffer staging(input_.device);
    double seconds = 0;
    for (const Patch *patch : patches_) {
        std::vector<double> values = equation.coefficients(patch->box, step);
        seconds += seconds_of(input_.device, [&] {
            HYPRE_StructMatrixSetBoxValues(matrix_.get(), for_hypre(patch->box.lower).data(),
                                           for_hypre(patch->box.upper).data(),
                                           static_cast<HYPRE_Int>(entries.size()), entries.data(),
                                           staging.to_hypre(values));
        });
    }
    return seconds;
}

void LinearSystem::assemble_matrix() const {
    const ProfilerRange range("Assemble matrix");
    HYPRE_StructMatrixAssemble(matrix_.get());
}

void LinearSystem::create_vector(MPI_Comm comm, Owned<HYPRE_StructVector> &vector) const {
    create(vector, HYPRE_StructVectorCreate, comm, grid_.get());
    if (input_.grid.ghost_layers > 1) {
        std::array<HYPRE_Int, 6> ghosts{};
        ghosts.fill(input_.grid.ghost_layers);
        HYPRE_StructVectorSetNumGhost(vector.get(), ghosts.data());
    }
    HYPRE_StructVectorInitialize(vector.get());
}

void LinearSystem::write_vectors(MPI_Comm comm, bool is_new) {
    const ProfilerRange range("Write vectors");
    StagingBuffer staging(input_.device);
    if (is_new) {
        create_vector(comm, b_);
    }
    for (Patch *patch : patches_) {
        set_values(b_.get(), patch->box, staging.to_hypre(patch->rhs));
    }
    if (is_new) {
        HYPRE_StructVectorAssemble(b_.get());
        create_vector(comm, x_);
    }
    // Without a guess, x keeps the last solution.
    if (input_.zero_guess) {
        for (const Patch *patch : patches_) {
            std::vector<double> guess = patch->guess;
            guess.resize(patch->box.cells());
            set_values(x_.get(), patch->box, staging.to_hypre(guess));
        }
    }
    if (is_new) {
        HYPRE_StructVectorAssemble(x_.get());
    }
}

void LinearSystem::set_up_solver(MPI_Comm comm) {
    const ProfilerRange range("Set-up");
    destroy_solver();
    solver_ = std::make_unique<Solver>(comm, input_.parameters);
    solver_->set_up(matrix_.get(), b_.get(), x_.get());
}

Convergence LinearSystem::solve() const {
    const ProfilerRange range("Solve");
    return solver_->solve(matrix_.get(), b_.get(), x_.get());
}

void LinearSystem::print(const std::string &folder) const {
    HYPRE_StructMatrixPrint((folder + "/A").c_str(), matrix_.get(), 0);
    HYPRE_StructVectorPrint((folder + "/b").c_str(), b_.get(), 0);
}

double LinearSystem::read_solution() const {
    const ProfilerRange range("Read solution");
    StagingBuffer staging(input_.device);
    std::vector<double> values;
    double seconds = 0;
    for (Patch *patch : patches_) {
        values.resize(patch->box.cells());
        seconds += seconds_of(input_.device, [&] {
            HYPRE_StructVectorGetBoxValues(x_.get(), for_hypre(patch->box.lower).data(),
                                           for_hypre(patch->box.upper).data(),
                                           staging.destination_for(values));
            staging.from_hypre(values);
        });
        const Box stored = patch->with_ghosts();
        patch->solution.assign(stored.cells(), 0);
        auto value = values.begin();
        patch->box.for_each(
            [&](const Index &cell) { patch->solution[stored.offset(cell)] = *value++; });
    }
    return seconds;
}

void LinearSystem::destroy_grid_and_stencil() {
    stencil_.reset();
    grid_.reset();
}

} // namespace miniapp

// SPDX-License-Identifier: Apache-2.0 OR MIT
// One rank's hypre objects. The methods stand in the order in which Uintah makes their calls.
#pragma once

#include "miniapp/equation.hpp"
#include "miniapp/solver.hpp"

namespace miniapp {

class LinearSystem {
public:
    LinearSystem(const Input &input, std::vector<Patch *> patches)
        : input_(input), patches_(std::move(patches)) {}

    void create_matrix(MPI_Comm comm);
    void write_matrix(const Equation &equation, int step) const;
    void assemble_matrix() const;
    void write_vectors(MPI_Comm comm, bool create);
    void set_up_solver(MPI_Comm comm);
    Convergence solve() const;
    void read_solution() const;

    // The matrix lives on without them.
    void destroy_grid_and_stencil();
    void destroy();

private:
    void create_grid(MPI_Comm comm);
    void create_stencil();
    void create_vector(MPI_Comm comm, HYPRE_StructVector &vector) const;

    const Input &input_;
    std::vector<Patch *> patches_;
    HYPRE_StructGrid grid_ = nullptr;
    HYPRE_StructStencil stencil_ = nullptr;
    HYPRE_StructMatrix matrix_ = nullptr;
    HYPRE_StructVector b_ = nullptr;
    HYPRE_StructVector x_ = nullptr;
    std::unique_ptr<Solver> solver_;
};

} // namespace miniapp

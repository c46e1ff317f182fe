// SPDX-License-Identifier: Apache-2.0 OR MIT
// One rank's hypre objects. The methods stand in the order in which Uintah makes their calls.
#pragma once

#include "miniapp/problem/equation.hpp"
#include "miniapp/run/solver.hpp"

namespace miniapp {

class LinearSystem {
public:
    LinearSystem(const Input &input, std::vector<Patch *> patches)
        : input_(input), patches_(std::move(patches)) {}

    void create_matrix(MPI_Comm comm);
    // This and read_solution return the seconds of hypre's calls, without the mini-app's work.
    double write_matrix(const Equation &equation, int step) const;
    void assemble_matrix() const;
    void write_vectors(MPI_Comm comm, bool is_new);
    void destroy_solver() { solver_.reset(); }
    void set_up_solver(MPI_Comm comm);
    Convergence solve() const;
    void print(const std::string &folder) const;
    double read_solution() const;

    // The matrix lives on without them.
    void destroy_grid_and_stencil();

private:
    template <class Handle>
    using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, HYPRE_Int (*)(Handle)>;

    void create_grid(MPI_Comm comm);
    void create_stencil();
    void create_vector(MPI_Comm comm, Owned<HYPRE_StructVector> &vector) const;

    const Input &input_;
    std::vector<Patch *> patches_;
    Owned<HYPRE_StructGrid> grid_{nullptr, HYPRE_StructGridDestroy};
    Owned<HYPRE_StructStencil> stencil_{nullptr, HYPRE_StructStencilDestroy};
    Owned<HYPRE_StructMatrix> matrix_{nullptr, HYPRE_StructMatrixDestroy};
    Owned<HYPRE_StructVector> b_{nullptr, HYPRE_StructVectorDestroy};
    Owned<HYPRE_StructVector> x_{nullptr, HYPRE_StructVectorDestroy};
    std::unique_ptr<Solver> solver_;
};

} // namespace miniapp

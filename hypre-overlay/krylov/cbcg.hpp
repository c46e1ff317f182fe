// SPDX-License-Identifier: Apache-2.0 OR MIT
// Conjugate gradients that takes s steps for each pair of reductions, on a Chebyshev basis.
#pragma once

#include "ep/krylov/cholesky.hpp"
#include "ep/krylov/workspace.hpp"
#include "ep/multigrid/pfmg.hpp"

namespace hypre_ep {

class Cbcg {
public:
    using Vector = hypre_StructVector;

    ~Cbcg();

    // Both are collective, and raise hypre's error flag.
    void set_up(hypre_StructMatrix *a, Vector *x);
    void solve(hypre_StructMatrix *a, Vector *b, Vector *x);

    HYPRE_Real tolerance = 1e-6F;
    HYPRE_Real absolute_tolerance = 0;
    HYPRE_Int max_iterations = 1000;
    int steps = 12;
    HYPRE_Int logging = 0;
    HYPRE_Int print_level = 0;
    HYPRE_PtrToStructSolverFcn precond = nullptr;
    HYPRE_PtrToStructSolverFcn precond_setup = nullptr;
    HYPRE_StructSolver precond_solver = nullptr;

    HYPRE_Int iterations = 0;
    HYPRE_Real relative_residual = 0;
    Real largest_eigenvalue = 0; // of the preconditioned matrix, with a margin

    struct LoggedNorm {
        HYPRE_Int iteration;
        Real relative_residual;
    };
    Array<LoggedNorm> log;

private:
    // Search directions, and the matrix times each.
    struct Directions {
        Vector **plain = nullptr;
        Vector **times_a = nullptr;
    };

    void use_matrix(hypre_StructMatrix *a);
    void precondition(Vector *in, Vector *out, Real in_squared);
    void multiply(Vector *in, Vector *out);
    void reduce(Small &values, int rows, int columns, Real *also) const;
    void estimate_largest_eigenvalue();
    void build_basis(int length, Real r_squared);
    Real true_residual(Vector *b, Real *b_squared);
    bool iterate(Real r_squared, Real limit);
    void print_progress(Real r_squared) const;
    void log_residual(HYPRE_Int iteration, Real r_squared);

    Workspace workspace_;
    int capacity_ = 0; // steps that it has room for; 0 without a good Setup
    Directions fresh_;
    Directions last_;
    Vector *x_ = nullptr;
    Vector *r_ = nullptr;
    Vector *z_[2]{};
    void *matvec_data_ = nullptr;
    TallSkinny products_;

    hypre_StructMatrix *matrix_ = nullptr;
    bool fuses_product_ = false;
    FusedPfmg *cycle_ = nullptr;
    Real b_squared_ = 0;
    int length_ = 0; // of the next basis
};

} // namespace hypre_ep

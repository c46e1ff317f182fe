// SPDX-License-Identifier: Apache-2.0 OR MIT
// Conjugate gradients that takes s steps for each pair of reductions, on a Chebyshev basis.
#pragma once

#include "_hypre_utilities.h"
#include "ep/fused/krylov/preconditioner.hpp"
#include "ep/krylov/cholesky.hpp"

namespace hypre_ep {

// A matrix of any stencil or storage. The adapter implements it.
class LinearOperator : public Interface {
public:
    // Collective. out = A in
    virtual void multiply(const Vector &in, const Vector &out) = 0;
};

class Cbcg {
public:
    struct System {
        Comm comm;
        LinearOperator *matrix;
        Preconditioner *preconditioner; // null for none
    };

    size_t vectors_needed() const { return 4 * steps + 4; }

    // Both are collective, and raise hypre's error flag. The vectors must last until the next
    // set-up.
    void set_up(const System &system, const Vector *vectors);
    void solve(const System &system, const Vector &b, const Vector &x);
    void discard_set_up() { capacity_ = 0; }

    HYPRE_Real tolerance = 1e-6F;
    HYPRE_Real absolute_tolerance = 0;
    Int max_iterations = 1000;
    int steps = 12;
    Int logging = 0;
    Int print_level = 0;

    Int iterations = 0;
    HYPRE_Real relative_residual = 0;
    Real largest_eigenvalue = 0; // of the preconditioned matrix, with a margin

    struct LoggedNorm {
        Int iteration;
        Real relative_residual;
    };
    Array<LoggedNorm> log;

private:
    // Search directions, and the matrix times each.
    struct Directions {
        const Vector *plain = nullptr;
        const Vector *times_a = nullptr;
    };

    void precondition(const Vector &in, const Vector &out, Real in_squared);
    void multiply(const Vector &in, const Vector &out);
    void reduce(DenseMatrix &values, int rows, int columns, Real *also) const;
    void estimate_largest_eigenvalue();
    void build_basis(int length, Real r_squared);
    Real true_residual(const Vector &b, Real *b_squared);
    bool iterate(Real r_squared, Real limit);
    void print_progress(Real r_squared) const;
    void log_residual(Int iteration, Real r_squared);

    int capacity_ = 0; // steps that it has room for; 0 without a good Setup
    Directions fresh_;
    Directions last_;
    Vector x_;
    Vector r_;
    Vector z_[2];
    TallSkinny products_;
    System system_{};
    Real b_squared_ = 0;
    int length_ = 0; // of the next basis
};

} // namespace hypre_ep

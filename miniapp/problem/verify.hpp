// SPDX-License-Identifier: Apache-2.0 OR MIT
// Recomputes a solution's residual from the equation, with no help from hypre.
#pragma once

#include "miniapp/problem/singular_parts.hpp"

namespace miniapp {

// The preconditioned norm hides up to the root of the preconditioner's condition number.
constexpr int norm_slack = 1000;

struct Verification {
    double true_residual = 0; // |b - Ax| / |b|
    double limit = 0;         // the most that a right answer may have
    double solution_norm = 0; // root mean square; about each singular part's mean

    bool correct() const { return true_residual <= limit; }
};

// The patches' solutions must hold their neighbours' values. Collective over MPI_COMM_WORLD.
// A solve with a fixed count of iterations is held to the residual that hypre reported.
Verification verify(const Input &input, const Equation &equation,
                    const SingularParts &singular_parts, int matrix_step,
                    const std::vector<Patch> &patches, double reported_residual);

} // namespace miniapp

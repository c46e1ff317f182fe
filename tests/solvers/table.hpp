// SPDX-License-Identifier: Apache-2.0 OR MIT
// Every Struct solver and preconditioner, on both cycles, in both precisions and on endpoints.
#pragma once

#include "tests/support/comparison.hpp"
#include "tests/support/trial.hpp"

using Program = std::function<Outcome(MPI_Comm)>;

// Gives `check` the problem with each solver in turn, and a way to run programs.
using Run = std::function<Outcome(const Program &)>;
void for_each_solver(const Problem &problem,
                     const std::function<void(const Problem &, const Run &)> &check);

// One box from the origin, cut along z between two ranks.
Problem small_problem(const Index &cells = {7, 6, 8});

bool is_stationary(const Problem &problem);

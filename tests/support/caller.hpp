// SPDX-License-Identifier: Apache-2.0 OR MIT
// An application of hypre. It is compiled twice, as stock:: and as patched::.
#pragma once

#include "tests/support/problem.hpp"

#include <HYPRE_struct_ls.h>

struct Outcome {
    int iterations = 0;
    int error = 0;
    double residual = 0;
    std::vector<double> values; // on the problem's bounds; 0 for other ranks' cells
};

enum class Habit { amrex, ibamr, parflow, petsc, snac };

#define DECLARE_CALLER(name)                                                                       \
    namespace name {                                                                               \
    /* One rank's share of a problem's matrix and vectors. */                                      \
    struct System {                                                                                \
        System(const Problem &problem, MPI_Comm comm);                                             \
        System(const System &) = delete;                                                           \
        ~System();                                                                                 \
        void write_matrix(double coupling_factor) const;                                           \
        std::vector<double> values_of(HYPRE_StructVector vector) const;                            \
        const Problem &problem;                                                                    \
        std::vector<Box> own;                                                                      \
        HYPRE_StructGrid grid = nullptr;                                                           \
        HYPRE_StructMatrix a = nullptr;                                                            \
        HYPRE_StructVector b = nullptr;                                                            \
        HYPRE_StructVector x = nullptr;                                                            \
    };                                                                                             \
    Outcome solve(const Problem &problem, MPI_Comm comm);                                          \
    /* PFMG, called as that application calls it. */                                               \
    Outcome solve_like(Habit habit, const Problem &problem, MPI_Comm comm);                        \
    Outcome fill_at_random(const Problem &problem, MPI_Comm comm);                                 \
    /* Writes PREFIX.a.RANK and PREFIX.b.RANK. */                                                  \
    void print(const Problem &problem, MPI_Comm comm, const std::string &prefix, int ghosts);      \
    /* Reads those files, and multiplies them into a vector on a grid of its own. */               \
    Outcome read_and_multiply(const Problem &problem, MPI_Comm comm, const std::string &prefix);   \
    }

DECLARE_CALLER(stock)
DECLARE_CALLER(patched)

// SPDX-License-Identifier: Apache-2.0 OR MIT
// An application of hypre. It is compiled twice, as stock:: and as patched::.
#pragma once

#include "tests/support/problem.hpp"

#include <_hypre_struct_ls.h>

struct Outcome {
    int iterations = 0;
    int error = 0;
    double residual = 0;
    std::vector<double> values;         // on the problem's bounds; 0 for other ranks' cells
    bool reports_true_residual = false; // see `with_residual_checked`
};

// Any of hypre's, by its functions.
struct Solver {
    HYPRE_StructSolver handle;
    HYPRE_PtrToStructSolverFcn set_up;
    HYPRE_PtrToStructSolverFcn solve;
    HYPRE_Int (*iterations)(HYPRE_StructSolver, HYPRE_Int *) = [](HYPRE_StructSolver, HYPRE_Int *) {
        return 0;
    };
    HYPRE_Int (*residual)(HYPRE_StructSolver, HYPRE_Real *) = [](HYPRE_StructSolver, HYPRE_Real *) {
        return 0;
    };
    HYPRE_Int (*destroy)(HYPRE_StructSolver) = [](HYPRE_StructSolver) { return 0; };
    HYPRE_Int (*set_limit)(HYPRE_StructSolver, HYPRE_Int) = nullptr;
};

// hypre_BoxInit is left out, since an inline function must not call either library.
inline hypre_Box internal_box(const Box &box, int ndim) {
    return {{box.lower[0], box.lower[1], box.lower[2]},
            {box.upper[0], box.upper[1], box.upper[2]},
            ndim};
}

enum class Habit { amrex, ibamr, parflow, petsc, snac };

// Ways in which a caller meets a grid's boxes outside the usual Struct calls.
enum class Access { sstruct_matrix, read_matrix, raw_writes, own_preconditioner };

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
        int rank = 0;                                                                              \
        std::vector<Box> own;                                                                      \
        HYPRE_StructGrid grid = nullptr;                                                           \
        HYPRE_StructGrid twin = nullptr;                                                           \
        HYPRE_StructMatrix a = nullptr;                                                            \
        HYPRE_StructVector b = nullptr;                                                            \
        HYPRE_StructVector x = nullptr;                                                            \
    };                                                                                             \
    /* A problem's solver and its preconditioner. */                                               \
    struct Solvers {                                                                               \
        Solvers(const Problem &problem, MPI_Comm comm);                                            \
        Solvers(const Solvers &) = delete;                                                         \
        ~Solvers();                                                                                \
        int set_up(const System &system) const;                                                    \
        Outcome solve(const System &system) const;                                                 \
        Solver inner;                                                                              \
        Solver outer;                                                                              \
    };                                                                                             \
    Outcome solve(const Problem &problem, MPI_Comm comm);                                          \
    /* PFMG, called as that application calls it. */                                               \
    Outcome solve_like(Habit habit, const Problem &problem, MPI_Comm comm);                        \
    /* `prefix` starts the name of a file that it may write. */                                    \
    Outcome solve_with(Access access, const Problem &problem, MPI_Comm comm,                       \
                       const std::string &prefix);                                                 \
    /* Sets, adds to and gets random cells one at a time. Returns what this rank got. */           \
    std::vector<double> move_cells(const Problem &problem, MPI_Comm comm);                         \
    Outcome fill_at_random(const Problem &problem, MPI_Comm comm);                                 \
    /* Writes PREFIX.a.RANK and PREFIX.b.RANK. */                                                  \
    void print(const Problem &problem, MPI_Comm comm, const std::string &prefix, int ghosts);      \
    /* Reads those files, and multiplies them into a vector on a grid of its own. */               \
    Outcome read_and_multiply(const Problem &problem, MPI_Comm comm, const std::string &prefix);   \
    }

DECLARE_CALLER(stock)
DECLARE_CALLER(patched)

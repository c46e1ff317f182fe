// SPDX-License-Identifier: Apache-2.0 OR MIT
// trials FIRST COUNT: runs random trials on four endpoints, for builds that have no stock beside
// them. Prints what each claims, and its true residual over its tolerance.
#include "tests/support/trial.hpp"

#include <cstdio>

int main(int /*argc*/, char **argv) {
    const MPI_Comm comm = hypre_MPI_COMM_WORLD;
    HYPRE_Int rank = 0;
    hypre_MPI_Comm_rank(comm, &rank);
    const unsigned first = std::stoi(argv[1]);
    for (unsigned seed = first; seed < first + std::stoi(argv[2]); ++seed) {
        const Trial trial = seed % 2 == 0 ? draw_trial(seed) : draw_compact_trial(seed);
        trial.switches.apply();
        Outcome outcome = patched::solve(trial.problem, comm);
        std::vector<double> x(outcome.values.size());
        hypre_MPI_Allreduce(outcome.values.data(), x.data(), static_cast<HYPRE_Int>(x.size()),
                            hypre_MPI_DOUBLE, hypre_MPI_SUM, comm);
        if (rank == 0) {
            const bool succeeds =
                outcome.error == 0 && outcome.iterations < trial.problem.max_iterations;
            printf("trial %u %s %g\n", seed, succeeds ? "succeeds" : "fails",
                   trial.problem.true_residual(x) / trial.problem.tolerance);
        }
    }
    return 0;
}

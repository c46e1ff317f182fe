// SPDX-License-Identifier: Apache-2.0 OR MIT
// trials once|rewrite SEED...: runs the compact cycle's random trials on any unpatched hypre.
// With `rewrite`, some first solve another matrix, and then get theirs with no Assemble or Setup.
#include "tests/support/trial.hpp"

#include <cmath>
#include <cstdio>
#include <numeric>
#include <unistd.h>

namespace {

Problem draw(unsigned seed) {
    Problem problem = draw_compact_trial(seed).problem;
    Random random(seed + 1);
    problem.solver = problem.solver == Method::cbcg ? Method::generic_pcg : problem.solver;
    if (problem.preconditioner == Method::ilu) {
        problem.preconditioner = Method::diagonal;
    }
    // Stock's SparseMSG crashes on several boxes, and does not smooth without a weight.
    if (uses(problem, Method::sparse_msg)) {
        problem.boxes = {problem.bounds};
        problem.owners = {0};
        problem.mark_cells();
        problem.jacobi_weight = 2.0 / 3.0;
#if HYPRE_RELEASE_NUMBER >= 30000
        (problem.solver == Method::sparse_msg ? problem.solver : problem.preconditioner) =
            Method::pfmg;
#endif
    }
    if (seed % 8 == 3 && uses(problem, Method::pfmg)) {
        problem = random_grid(seed, problem.ndim, 14);
        problem.constant = random.pick({ConstantEntries::all, ConstantEntries::couplings});
        problem.symmetric = random.one_in(2);
        problem.uniform = problem.self_coupled = true;
        problem.outward = 1;
        problem.max_iterations = 60;
    }
    keep_within_stocks_reach(problem);
    // Its ranks can also disagree on a bottom level of several cells.
    problem.max_levels = 0;
    return problem;
}

std::vector<double> on_all_ranks(std::vector<double> values) {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
    return values;
}

double norm_of(const std::vector<double> &values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

void run(unsigned seed, bool rewrites) {
    const Problem problem = draw(seed);
    const stock::System system(problem, MPI_COMM_WORLD);
    const stock::Solvers solvers(problem, MPI_COMM_WORLD);
    if (problem.solver == Method::hybrid) {
        HYPRE_StructHybridSetTwoNorm(solvers.outer.handle, 1);
    }
    // hypre's own SMG, which may have to take over, would keep the old values.
    rewrites = rewrites && seed % 3 == 0 && problem.solver != Method::smg &&
               problem.solver != Method::cyclic_reduction && problem.zero_guess &&
               !problem.idle_ranks_skip;
    if (rewrites) {
        system.write_matrix(0.999);
        HYPRE_StructMatrixAssemble(system.a);
    }
    solvers.set_up(system);
    if (rewrites) {
        solvers.solve(system);
        HYPRE_ClearAllErrors();
        HYPRE_StructVectorSetConstantValues(system.x, 0);
        system.write_matrix(1);
    }
    const Outcome outcome = solvers.solve(system);
    const double truth = problem.true_residual(on_all_ranks(outcome.values));
    double shown = NAN;
    if (HYPRE_StructVector r = nullptr; problem.solver == Method::pcg) {
        HYPRE_PCGGetResidual(reinterpret_cast<HYPRE_Solver>(solvers.outer.handle), &r);
        shown = norm_of(on_all_ranks(system.values_of(r))) /
                norm_of(on_all_ranks(system.values_of(system.b)));
    }
    if (system.rank == 0) {
        printf("trial\t%d\t%d\t%d\t%.17g\t%g\t%g\t%d\t%s\n", outcome.error, outcome.iterations,
               problem.max_iterations, truth / problem.tolerance,
               outcome.residual / problem.tolerance, shown / problem.tolerance, rewrites ? 1 : 0,
               problem.describe().c_str());
        fflush(stdout);
    }
}

} // namespace

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    for (int word = 2; word < argc; ++word) {
        alarm(20); // hypre's own solvers can hang
        run(std::stoi(argv[word]), argv[1] == std::string("rewrite"));
    }
    MPI_Finalize();
}

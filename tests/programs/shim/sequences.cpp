// SPDX-License-Identifier: Apache-2.0 OR MIT
// Orders of calls that hypre allows, and that a late Setup or a copied matrix could break. Run
// it where an overrun of the heap shows.
#include "tests/support/caller.hpp"

#include <cmath>
#include <cstdio>
#include <numeric>

namespace {

using stock::Solvers;
using stock::System;

bool solves(const System &system, const Solvers &solvers) {
    HYPRE_ClearAllErrors();
    HYPRE_StructVectorSetConstantValues(system.x, 0);
    const Outcome outcome = solvers.solve(system);
    return outcome.error == 0 &&
           system.problem.true_residual(outcome.values) < 2 * system.problem.tolerance;
}

// A low limit hands the work to hypre's solver, whose Setup then runs.
bool limit_falls_and_rises(const System &system, const Solvers &solvers) {
    HYPRE_PCGSetLogging(reinterpret_cast<HYPRE_Solver>(solvers.outer.handle), 1);
    solvers.set_up(system);
    solvers.outer.set_limit(solvers.outer.handle, 1);
    solvers.solve(system);
    solvers.outer.set_limit(solvers.outer.handle, system.problem.max_iterations);
    return solves(system, solvers);
}

bool residual_is_kept(const System &system, const Solvers &solvers) {
    HYPRE_StructVector r = nullptr;
    solvers.set_up(system);
    HYPRE_PCGGetResidual(reinterpret_cast<HYPRE_Solver>(solvers.outer.handle), &r);
    solvers.set_up(system);
    const Outcome outcome = solvers.solve(system);
    const auto norm = [&](HYPRE_StructVector vector) {
        const std::vector<double> values = system.values_of(vector);
        return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
    };
    return std::abs(norm(r) / norm(system.b) / system.problem.true_residual(outcome.values) - 1) <
           1e-3;
}

bool b_is_zero_at_first(const System &system, const Solvers &solvers) {
    solvers.set_up(system);
    HYPRE_StructVectorSetConstantValues(system.x, 0);
    double unused = 0;
    solvers.outer.solve(solvers.outer.handle, system.a, system.x, system.x);
    return solvers.inner.residual(solvers.inner.handle, &unused) == 0 && solves(system, solvers);
}

bool matrix_is_replaced(const System &system, const Solvers &solvers) {
    {
        const System other(system.problem, MPI_COMM_SELF);
        other.write_matrix(0.5);
        solvers.set_up(other);
    }
    return solves(system, solvers);
}

bool matrix_is_written_through_a_pointer(const System &system, const Solvers &solvers) {
    double &diagonal =
        *hypre_StructMatrixBoxDataValue(system.a, 0, 0, Index(system.own[0].lower).data());
    diagonal *= 2;
    solvers.set_up(system);
    diagonal /= 2;
    return solves(system, solvers);
}

} // namespace

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    Problem problem = cube_problem(16);
    problem.max_iterations = 50;
    int number = 0;
    for (const auto sequence : {limit_falls_and_rises, residual_is_kept, b_is_zero_at_first,
                                matrix_is_replaced, matrix_is_written_through_a_pointer}) {
        const System system(problem, MPI_COMM_SELF);
        printf("%d %s\n", ++number,
               sequence(system, Solvers(problem, MPI_COMM_SELF)) ? "holds" : "fails");
    }
    MPI_Finalize();
}

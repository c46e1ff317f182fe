// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/solvers/table.hpp"

#include <sstream>

TEST_CASE("multigrid prints each cycle's residual once, at PrintLevel 2", "[solvers]") {
    const int level = GENERATE(1, 2);
    for_each_solver(small_problem(), [&](const Problem &problem, const Run &run) {
        if (!is_stationary(problem) || !has_multigrid(problem)) {
            return;
        }
        const auto set_level = problem.solver == Method::pfmg  ? HYPRE_StructPFMGSetPrintLevel
                               : problem.solver == Method::smg ? HYPRE_StructSMGSetPrintLevel
                                                               : HYPRE_StructSparseMSGSetPrintLevel;
        Outcome outcome;
        const auto solve = [&] {
            outcome = run([&](MPI_Comm comm) {
                const patched::System system(problem, comm);
                const patched::Solvers solvers(problem, comm);
                set_level(solvers.outer.handle, level);
                solvers.set_up(system);
                return solvers.solve(system);
            });
        };
        std::istringstream text(messages_of(solve, stdout));
        int rows = 0;
        double relative = 0;
        for (std::string line; std::getline(text, line);) {
            int cycle = 0;
            double norm = 0;
            double rate = 0;
            if (std::istringstream(line) >> cycle >> norm >> rate >> relative) {
                CHECK(cycle == rows++);
            }
        }
        CHECK(rows == (level == 2 ? outcome.iterations + 1 : 0));
        CHECK((level < 2 || std::abs(relative / outcome.residual - 1) < 1e-5));
    });
}

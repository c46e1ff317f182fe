// SPDX-License-Identifier: Apache-2.0 OR MIT
// The settings and results of the Krylov solvers, when the compact solver takes their Solve.
#include "tests/compact/problems.hpp"

#include <numeric>
#include <sstream>

namespace {

Problem krylov_problem(Method method) {
    Problem problem = pressure_problem({18, 14, 12});
    problem.shift = 0.001;
    problem.solver = method;
    deal_out(problem, 2);
    return problem;
}

struct Solved : Reported {
    std::vector<double> r;
    std::string printed;
};

// `change` gets the Krylov solver before its Setup.
Solved solve_with(const Problem &problem, const std::function<void(HYPRE_Solver)> &change) {
    Solved solved;
    const auto work = [&] {
        static_cast<Outcome &>(solved) = on_processes([&](MPI_Comm comm) {
            const patched::System system(problem, comm);
            const patched::Solvers solvers(problem, comm);
            const auto solver = reinterpret_cast<HYPRE_Solver>(solvers.outer.handle);
            change(solver);
            solvers.set_up(system);
            Outcome outcome = solvers.solve(system);
            void *r = nullptr;
            (problem.solver == Method::pcg     ? HYPRE_PCGGetResidual
             : problem.solver == Method::gmres ? HYPRE_GMRESGetResidual
                                               : HYPRE_BiCGSTABGetResidual)(solver, &r);
            solved.r = system.values_of(static_cast<HYPRE_StructVector>(r));
            return outcome;
        });
    };
    solved.report = report_of([&] { solved.printed = messages_of(work, stdout); });
    MPI_Allreduce(MPI_IN_PLACE, solved.r.data(), static_cast<int>(solved.r.size()), MPI_DOUBLE,
                  MPI_SUM, MPI_COMM_WORLD);
    return solved;
}

void check_ran_alone(const Reported &solved) {
    INFO(solved.report);
    CHECK(mentions(solved.report, "conjugate gradients in single precision"));
    CHECK(!mentions(solved.report, "fused loop"));
    CHECK(!mentions(solved.report, "stock loop"));
    CHECK(!mentions(solved.report, "not the compact cycle"));
}

double norm_of(const std::vector<double> &values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

double norm_of_b(const Problem &problem) {
    double sum = 0;
    problem.bounds.for_each([&](const Index &cell) { sum += std::pow(problem.rhs(cell), 2); });
    return std::sqrt(sum);
}

// The last figure of each line of the table.
std::vector<double> relative_norms_in(const std::string &printed) {
    std::vector<double> norms;
    std::istringstream text(printed);
    for (std::string line; std::getline(text, line);) {
        std::istringstream words(line);
        size_t iteration = 0;
        double norm = 0, rate = 0, relative = 0;
        if (words >> iteration >> norm >> rate >> relative) {
            norms.push_back(relative);
            CHECK(iteration == norms.size());
        }
    }
    return norms;
}

void print_table(Method method, HYPRE_Solver solver) {
    (method == Method::pcg     ? HYPRE_PCGSetPrintLevel
     : method == Method::gmres ? HYPRE_GMRESSetPrintLevel
                               : HYPRE_BiCGSTABSetPrintLevel)(solver, 2);
}

} // namespace

TEST_CASE("compact: a Krylov solver reports, keeps and prints the true residual") {
    const Compact compact;
    Problem problem = krylov_problem(GENERATE(Method::pcg, Method::gmres, Method::bicgstab));
    problem.zero_guess = GENERATE(true, false);
    problem.solid_one_in = 100;
    const Solved solved =
        solve_with(problem, [&](HYPRE_Solver solver) { print_table(problem.solver, solver); });
    check_ran_alone(solved);
    check_solved(problem, solved);
    CHECK(solved.residual == Approx(problem.true_residual(solved.values)).epsilon(1e-3));
    CHECK(norm_of(solved.r) / norm_of_b(problem) == Approx(solved.residual));
    const std::vector<double> table = relative_norms_in(solved.printed);
    REQUIRE(table.size() == static_cast<size_t>(solved.iterations));
    CHECK(table.back() == Approx(solved.residual));
    CHECK(table[table.size() - 2] > problem.tolerance);
}

TEST_CASE("compact: an absolute tolerance ends a Krylov solve") {
    const Compact compact;
    Problem problem = krylov_problem(GENERATE(Method::pcg, Method::gmres, Method::bicgstab));
    problem.tolerance = 0;
    const double relative = GENERATE(1e-5, 2.0);
    const Solved solved = solve_with(problem, [&](HYPRE_Solver solver) {
        (problem.solver == Method::pcg ? HYPRE_PCGSetAbsoluteTol
         : problem.solver == Method::gmres
             ? HYPRE_GMRESSetAbsoluteTol
             : HYPRE_BiCGSTABSetAbsoluteTol)(solver, relative * norm_of_b(problem));
    });
    check_ran_alone(solved);
    CHECK(solved.error == 0);
    CHECK(problem.true_residual(solved.values) < relative);
    CHECK(problem.true_residual(solved.values) > 1e-8);
    // As in stock, PCG takes a step even if the guess is good enough.
    CHECK((solved.iterations == 0) == (relative > 1 && problem.solver != Method::pcg));
}

TEST_CASE("compact: GMRES takes its least number of iterations, and RelChange costs one more") {
    const Compact compact;
    Problem problem = krylov_problem(Method::gmres);
    problem.tolerance = 1e-4;
    CHECK(solve_with(problem, [](HYPRE_Solver solver) {
              HYPRE_GMRESSetMinIter(solver, 6);
          }).iterations == 6);
    problem.solver = Method::pcg;
    const int plain = by_patched(problem).iterations;
    problem.rel_change = true;
    const Reported careful = solve(problem);
    check_ran_alone(careful);
    CHECK(careful.iterations > plain);
    CHECK(careful.iterations <= plain + 2);
}

TEST_CASE("compact: PCG's default norm is the preconditioner's") {
    const Compact compact;
    Problem problem = krylov_problem(Method::pcg);
    problem.two_norm = false;
    problem.zero_guess = GENERATE(true, false);
    problem.solid_one_in = GENERATE(0, 100);
    const Reported solved = solve(problem);
    check_ran_alone(solved);
    // A tolerance for the convergence factor leaves the Solve to hypre's loop, with single cycles.
    const Solved by_loop = solve_with(
        problem, [](HYPRE_Solver solver) { HYPRE_PCGSetConvergenceFactorTol(solver, 0.99); });
    CHECK(mentions(by_loop.report, "PCG: fused loop"));
    CHECK(solved.iterations == by_loop.iterations);
    CHECK(solved.residual == Approx(by_loop.residual).epsilon(0.1));
}

TEST_CASE("compact: the residual is kept whichever check ends the solve") {
    HYPRE_SetCycle("compact");
    Problem problem = krylov_problem(Method::pcg);
    problem.two_norm = false;
    for (int step = 0; step < 12; ++step) {
        problem.tolerance = 1e-4 * std::pow(0.6, step);
        const Solved solved = solve_with(problem, [](HYPRE_Solver /*solver*/) {});
        CHECK(norm_of(solved.r) / norm_of_b(problem) ==
              Approx(problem.true_residual(solved.values)));
    }
    Switches().apply();
}

TEST_CASE("compact: a Krylov solve that reaches its limit says so, unless it has no tolerance") {
    const Compact compact;
    Problem problem = krylov_problem(GENERATE(Method::pcg, Method::gmres, Method::bicgstab));
    problem.tolerance = GENERATE(0.0, 1e-25);
    problem.max_iterations = problem.solver == Method::bicgstab ? 2 : 4;
    const Reported solved = solve(problem);
    check_ran_alone(solved);
    CHECK(solved.iterations == problem.max_iterations);
    CHECK(solved.error == (problem.tolerance > 0 ? HYPRE_ERROR_CONV : 0));
    CHECK(solved.reports_true_residual);
}

TEST_CASE("compact: a limit that only the caller's solver can meet is met") {
    HYPRE_SetCycle("compact");
    Problem problem = pressure_problem(GENERATE(Index{24, 21, 1}, Index{300, 1, 1}));
    problem.solver = GENERATE(Method::smg, Method::gmres, Method::lgmres);
    problem.preconditioner = problem.solver == Method::smg ? Method::none : Method::smg;
    problem.growth = problem.bounds.size(1) > 1 ? 1.4 : 1;
    problem.shift = 1e-6;
    problem.rhs_in_range = false;
    problem.tolerance = 1e-5;
    problem.max_iterations = 5;
    check_solved(problem, by_stock(problem));
    const Reported solved = solve(problem);
    CHECK((problem.growth > 1 || mentions(solved.report, "within the iteration limit")));
    check_solved(problem, solved);
    Switches().apply();
}

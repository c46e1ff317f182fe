// SPDX-License-Identifier: Apache-2.0 OR MIT
// Wherever stock's result is more than a matter of rounding, the patched library must give it too.
#include "tests/support/comparison.hpp"
#include "tests/support/traps.hpp"
#include "tests/support/trial.hpp"

namespace {

bool is_in_stock(const Problem &problem) {
    return !uses(problem, Method::cbcg) && !uses(problem, Method::ilu);
}

struct Reference {
    Outcome outcome;
    bool raises_exceptions;
};

// Stock runs on one rank, since on several it can hang on a singular bottom level. Its SparseMSG
// runs only on one box.
Reference reference_for(Problem problem) {
    problem.solver = problem.solver == Method::cbcg ? Method::pcg : problem.solver;
    // Stock's PCG needs a positive matrix, and the negated system has the same iterates.
    if (problem.matrix_scale < 0 &&
        (problem.solver == Method::pcg || problem.solver == Method::hybrid)) {
        problem.matrix_scale *= -1;
        problem.rhs_scale *= -1;
    }
    if (problem.preconditioner == Method::ilu) {
        problem.preconditioner = Method::diagonal;
    }
    if (uses(problem, Method::sparse_msg)) {
        problem.boxes = {problem.bounds};
        problem.jacobi_weight = 2.0 / 3.0;
    }
    std::feclearexcept(Traps::exceptions);
    int raised = 0;
    const Outcome outcome = on_processes([&](MPI_Comm /*world*/) {
        if (world_rank() != 0) {
            return Outcome{0, 0, 0, std::vector<double>(problem.bounds.cells())};
        }
        Outcome own = stock::solve(problem, MPI_COMM_SELF);
        raised = std::fetestexcept(Traps::exceptions);
        return own;
    });
    MPI_Allreduce(MPI_IN_PLACE, &raised, 1, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
    return {outcome, raised != 0};
}

Outcome run(const Trial &trial, bool traps) {
    const Traps trapping(traps);
    ((trial.other_processes >> world_rank() & 1) != 0 ? trial.other_switches : trial.switches)
        .apply();
    const auto solve = [&](MPI_Comm comm) { return patched::solve(trial.problem, comm); };
    Outcome outcome =
        trial.layout.empty() ? on_processes(solve) : on_endpoints(trial.layout, solve);
    Switches().apply();
    return outcome;
}

void note(const char *whose, const Problem &problem, const Outcome &outcome) {
    UNSCOPED_INFO(whose << ": " << outcome.iterations << " iterations, error " << outcome.error
                        << ", residual " << outcome.residual << ", true "
                        << problem.true_residual(outcome.values));
}

bool agree(const Outcome &expected, const Outcome &actual, double tolerance) {
    return actual.iterations == expected.iterations && actual.error == expected.error &&
           ((actual.error != 0 && actual.reports_true_residual) ||
            std::abs(actual.residual - expected.residual) <=
                tolerance * (100 * expected.residual + 1e-3)) &&
           (actual.values == expected.values || difference(expected, actual) < tolerance);
}

// Scaling the system changes only its rounding. That decides ties between axes, and what a
// singular bottom level is divided by.
bool rounding_decides(const Problem &problem, const Outcome &expected) {
    for (const double factor : {3, 5, 7, 11, 13, 17, 19, 23}) {
        Problem scaled = problem;
        scaled.matrix_scale *= factor;
        scaled.rhs_scale *= factor;
        if (!agree(expected, reference_for(scaled).outcome, 1e-9)) {
            return true;
        }
    }
    return false;
}

bool solves(const Problem &problem, const Outcome &outcome) {
    return problem.true_residual(outcome.values) < 2 * problem.tolerance;
}

// It is then no exact solver.
bool halves_an_odd_period(const Problem &problem) {
    return problem.solver == Method::cyclic_reduction &&
           (problem.period[0] & (problem.period[0] - 1)) != 0;
}

// Whether a failure shows in both the flag and the residual. Cycles may run out without a flag.
bool is_honest(const Problem &problem, const Outcome &outcome) {
    const bool runs_out = outcome.iterations >= problem.max_iterations;
    const bool shows_residual = !(outcome.residual < problem.tolerance) ||
                                problem.solver == Method::cyclic_reduction; // it has none
    return solves(problem, outcome) || ((outcome.error != 0 || runs_out) && shows_residual);
}

// Stock can divide by a singular part's row of zeros, goes on after a NaN, and can claim a
// convergence that is false.
bool stock_fails(const Problem &problem, const Outcome &expected) {
    const bool breaks_down = expected.error != 0 && expected.iterations < problem.max_iterations;
    const bool is_false = expected.error == 0 && expected.residual > 0 &&
                          expected.residual < problem.tolerance &&
                          problem.true_residual(expected.values) > 1000 * problem.tolerance;
    return is_false || !std::isfinite(problem.true_residual(expected.values)) ||
           lacks_residual(expected) ||
           (halves_an_odd_period(problem) && !solves(problem, expected)) ||
           (problem.shift == 0 && has_multigrid(problem) && breaks_down);
}

// Unweighted Jacobi does not damp the roughest mode, and a non-Galerkin operator misses thin walls.
// docs/fixes.md lists the other cases.
bool method_can_diverge(const Problem &problem) {
    if (uses(problem, Method::smg)) {
        return has_period_that_turns_odd(problem);
    }
    const bool is_galerkin = problem.rap_type == 0 && problem.relax_type < 2;
    const bool is_singular = problem.shift == 0;
    return (uses(problem, Method::pfmg) || uses(problem, Method::sparse_msg)) &&
           (problem.relax_type == 0 || (!is_galerkin && problem.solid_one_in > 0) ||
            (is_singular && (problem.rap_type != 0 || uses(problem, Method::sparse_msg))));
}

// Every trial's system has a solution.
bool solves_in_time(Trial trial) {
    trial.problem.max_iterations = 1000;
    const Outcome outcome = run(trial, false);
    note("patched, in time", trial.problem, outcome);
    return outcome.error == 0 && solves(trial.problem, outcome);
}

// Returns whether the patched library was right. If not, rounding must excuse it.
bool check_trial(Trial trial) {
    const Problem problem = trial.problem;
    const auto [expected, raises_exceptions] = reference_for(problem);
    const bool is_solvable = expected.error == 0 && solves(problem, expected);
    const bool same_iterates =
        is_in_stock(problem) && !(trial.switches.single && uses(problem, Method::pfmg));
    // Other iterates get time to catch up.
    trial.problem.max_iterations *= is_solvable && !same_iterates ? 4 : 1;
    const Outcome actual =
        with_residual_checked(problem, run(trial, trial.traps && !raises_exceptions));

    if (stock_fails(problem, expected) && !agree(expected, actual, 1e-8)) {
        note("stock", problem, expected);
        CHECK(is_honest(trial.problem, actual));
        CHECK((method_can_diverge(problem) || halves_an_odd_period(problem) ||
               solves_in_time(trial)));
        return true;
    }
    const bool right = (!same_iterates || agree(expected, actual, 1e-8)) &&
                       (!is_solvable || (actual.error == 0 && solves(problem, actual)));
    if (!right) {
        note("stock", problem, expected);
        note("patched", problem, actual);
        CHECK(rounding_decides(problem, expected));
    }
    return right;
}

bool stock_solves(const Problem &problem, const Outcome &outcome) {
    return outcome.error == 0 && solves(problem, outcome) &&
           outcome.iterations < problem.max_iterations;
}

bool stock_needs_luck(const Problem &problem) {
    for (const double factor : {3, 5, 7, 11}) {
        Problem scaled = problem;
        scaled.matrix_scale *= factor;
        scaled.rhs_scale *= factor;
        if (!stock_solves(scaled, reference_for(scaled).outcome)) {
            return true;
        }
    }
    return false;
}

// Returns whether stock solves it. The compact cycle must then solve it too.
bool check_compact_trial(Trial trial) {
    const Problem problem = trial.problem;
    const auto [expected, raises_exceptions] = reference_for(problem);
    if (!stock_solves(problem, expected)) {
        const Outcome actual = run(trial, false);
        note("compact", problem, actual);
        CHECK(is_honest(problem, actual));
        return false;
    }
    // In a loop that is not its own, the cycle may need more iterations than stock's.
    if (problem.wraps_preconditioner || problem.preconditioner_cycles > 1 ||
        !is_in_stock(problem)) {
        trial.problem.max_iterations = std::max(
            problem.max_iterations, is_in_stock(problem) ? 2 * expected.iterations + 10 : 240);
    }
    const Outcome actual = run(trial, trial.traps && !raises_exceptions);
    if (actual.error != 0 || !solves(problem, actual)) {
        note("stock", problem, expected);
        note("compact", problem, actual);
        CHECK(stock_needs_luck(problem));
    }
    return true;
}

void check_compact_trials(unsigned first, unsigned count) {
    unsigned judged = 0;
    unsigned by_compact_alone = 0;
    for (unsigned seed = first; seed < first + count; ++seed) {
        Trial trial = draw_compact_trial(seed);
        keep_within_stocks_reach(trial.problem);
        INFO(trial.describe());
        bool is_judged = false;
        const std::string report = report_of([&] { is_judged = check_compact_trial(trial); });
        judged += is_judged ? 1 : 0;
        const bool ran =
            mentions(report, ": compact cycle on") && !mentions(report, "not the compact");
        by_compact_alone += is_judged && ran ? 1 : 0;
    }
    CHECK(judged >= count / 3);
    CHECK(by_compact_alone >= judged / 3);
}

unsigned from_environment(const char *name, unsigned otherwise) {
    const char *text = getenv(name);
    return text != nullptr ? std::stoi(text) : otherwise;
}

void check_trials(unsigned first, unsigned count) {
    unsigned judged = 0;
    for (unsigned seed = first; seed < first + count; ++seed) {
        Trial trial = draw_trial(seed);
        keep_within_stocks_reach(trial.problem);
        INFO(trial.describe());
        judged += check_trial(trial) ? 1 : 0;
    }
    CHECK(judged >= count * 4 / 5);
}

} // namespace

TEST_CASE("random trials give stock's answers", "[slow]") {
    check_trials(0, 150);
}

TEST_CASE("the compact cycle solves the random trials that stock solves", "[slow]") {
    check_compact_trials(0, 100);
}

// On these, a cycle that sums in another order than stock's diverges or stalls.
TEST_CASE("nearly singular matrices that stock solves are solved") {
    unsigned judged = 0;
    for (const unsigned seed : {102, 151, 439, 964, 1154, 1370, 1549, 2348, 2534, 2716, 2970}) {
        const Trial trial = draw_nearly_singular_trial(seed);
        INFO(trial.describe());
        judged += check_compact_trial(trial) ? 1 : 0;
    }
    CHECK(judged >= 3);
}

TEST_CASE("cyclic reduction along an odd period does not pass for a solution") {
    Trial trial = draw_compact_trial(269);
    keep_within_stocks_reach(trial.problem);
    REQUIRE(halves_an_odd_period(trial.problem));
    CHECK(run(trial, false).error == HYPRE_ERROR_CONV);
}

// The leading dot hides these from a run of all cases.
TEST_CASE("a batch of further random trials gives stock's answers", "[.][trials]") {
    check_trials(from_environment("FIRST_TRIAL", 100), from_environment("TRIALS", 1000));
}

TEST_CASE("the compact cycle solves a batch of further random trials", "[.][trials]") {
    check_compact_trials(from_environment("FIRST_TRIAL", 100), from_environment("TRIALS", 1000));
}

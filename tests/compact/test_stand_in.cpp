// SPDX-License-Identifier: Apache-2.0 OR MIT
// The compact solver in the place of multigrid, through hypre's own calls.
#include "ep/runtime/counters.hpp"
#include "tests/compact/problems.hpp"
#include "tests/support/allocations.hpp"

#include <HYPRE_parallel_for.h>
#include <numeric>
#include <optional>

namespace {

struct Pfmg {
    Pfmg(const patched::System &system, int cycles, double tolerance) : system(system) {
        HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &solver);
        HYPRE_StructPFMGSetMaxIter(solver, cycles);
        HYPRE_StructPFMGSetTol(solver, tolerance);
        HYPRE_StructPFMGSetZeroGuess(solver);
        HYPRE_StructPFMGSetLogging(solver, 1);
        HYPRE_StructPFMGSetup(solver, system.a, system.b, system.x);
    }
    Pfmg(const Pfmg &) = delete;
    ~Pfmg() { HYPRE_StructPFMGDestroy(solver); }

    // Both on the problem's bounds.
    std::vector<double> apply(const std::vector<double> &b) const {
        for (Box box : system.own) {
            std::vector<double> values;
            box.for_each([&](const Index &cell) {
                values.push_back(b[system.problem.bounds.offset(cell)]);
            });
            HYPRE_StructVectorSetBoxValues(system.b, box.lower.data(), box.upper.data(),
                                           values.data());
        }
        return solve();
    }

    std::vector<double> solve() const {
        HYPRE_StructPFMGSolve(solver, system.a, system.b, system.x);
        std::vector<double> x = system.values_of(system.x);
        MPI_Allreduce(MPI_IN_PLACE, x.data(), static_cast<int>(x.size()), MPI_DOUBLE, MPI_SUM,
                      MPI_COMM_WORLD);
        return x;
    }

    const patched::System &system;
    HYPRE_StructSolver solver = nullptr;
};

double dot(const std::vector<double> &x, const std::vector<double> &y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

} // namespace

TEST_CASE("compact: it stands in for each multigrid solver, alone and under each Krylov solver",
          "[seeds][slow]") {
    const Compact compact;
    Problem problem = pressure_problem({21, 18, 16});
    deal_out(problem, 1);
    for (const Method inner : {Method::pfmg, Method::smg, Method::sparse_msg}) {
        for (const Method outer :
             {inner, Method::pcg, Method::generic_pcg, Method::gmres, Method::flex_gmres,
              Method::lgmres, Method::bicgstab, Method::hybrid, Method::cbcg}) {
            problem.solver = outer;
            problem.preconditioner = outer == inner ? Method::none : inner;
            if (static unsigned turn = 0; compact.is_on_host() || is_sampled(turn)) {
                check_solved_by_compact(problem, outer == Method::cbcg ? 24 : 10);
            }
        }
    }
}

TEST_CASE("compact: it takes the matrices that callers write", "[slow]") {
    const Compact compact;
    const std::function<void(Problem &)> changes[] = {
        [](Problem &p) { p.symmetric = false; },
        [](Problem &p) { p.shift = 0.5; },
        [](Problem &p) { p.matrix_scale = -1e-60; },
        [](Problem &p) { p.matrix_scale = 1e60, p.rhs_scale = 1e-40; },
        [](Problem &p) {
            p.strength = {1, 100, 1};
        },
        [](Problem &p) {
            p.strength = {1, 0, 1};
        },
        [](Problem &p) {
            p.period = {24, 17, 2};
        },
        [](Problem &p) {
            p.period = {24, 0, 0}, p.symmetric = false;
        },
        [](Problem &p) { p.solid_one_in = 100, p.solid_diagonal = 1e-12; },
        [](Problem &p) { p.solid_one_in = 100, p.solid_diagonal = 1e3; },
        [](Problem &p) {
            p.symmetric = false, p.row_scale = RowScale::volume, p.period = {0, 17, 0};
        },
        [](Problem &p) {
            p.symmetric = false, p.row_scale = RowScale::diagonal, p.solid_one_in = 100;
        },
        [](Problem &p) { p.zero_guess = false, p.rel_change = true; },
    };
    unsigned seed = 0;
    for (const auto &change : changes) {
        for (const int planes : {1, 2, 14}) {
            Problem problem = pressure_problem({24, 17, planes});
            problem.solver = Method::pfmg;
            problem.preconditioner = Method::none;
            problem.self_coupled = true;
            change(problem);
            problem.period[2] = problem.period[2] > 0 ? planes : 0;
            deal_out(problem, ++seed);
            check_solved_by_compact(problem, 18);
        }
    }
}

TEST_CASE("compact: the iterates do not depend on boxes, ranks, endpoints, gathering or a device",
          "[slow]") {
    const Compact compact;
    Problem problem = pressure_problem({30, 27, 22});
    problem.period = GENERATE(Index{}, Index{30, 0, 22}, Index{0, 27, 0});
    problem.jumps = GENERATE(Jumps::none, Jumps::blocks);
    problem.jump = 1e3;
    problem.shift = 0.001;
    problem.tolerance = 0;
    problem.max_iterations = 3;
    HYPRE_SetEmulateDevice("off");
    const Outcome expected = by_patched(problem);
    HYPRE_SetEmulateDevice(compact.emulation);
    for (unsigned seed = 0; seed < 8; seed += problem.jumps == Jumps::none ? 2 : 3) {
        deal_out(problem, seed);
        HYPRE_SetGatherCells(seed % 4 == 0 ? 0 : 1 << seed);
        INFO(problem.describe());
        const auto program = [&](MPI_Comm comm) { return patched::solve(problem, comm); };
        const Outcome actual = seed == 6 ? on_endpoints({1, 3}, program) : on_processes(program);
        CHECK(difference(expected, actual) < (problem.jumps == Jumps::none ? 1e-5 : 2e-4));
        CHECK(actual.residual == Approx(expected.residual).epsilon(1e-2));
    }
}

TEST_CASE("compact: ghosts of either depth give the same iterates") {
    HYPRE_SetCycle("compact");
    Problem problem = pressure_problem({48, 44, 40});
    problem.jumps = GENERATE(Jumps::none, Jumps::drops);
    problem.jump = 100;
    problem.period = {48, 0, 40};
    problem.shift = 0.001;
    problem.tolerance = 0;
    problem.max_iterations = 2;
    deal_out(problem, 1);
    // The more cells are worth gathering, the more an exchange is taken to cost.
    const auto solve_with = [&](int gather_cells, long long &rounds) {
        HYPRE_SetGatherCells(gather_cells);
        const long long before = hypre_ep::counters.exchanges;
        const Outcome outcome = by_patched(problem);
        rounds = hypre_ep::counters.exchanges - before;
        MPI_Allreduce(MPI_IN_PLACE, &rounds, 1, MPI_LONG_LONG, MPI_MAX, MPI_COMM_WORLD);
        return outcome;
    };
    long long shallow = 0, deep = 0;
    CHECK(difference(solve_with(0, shallow), solve_with(1024, deep)) < 1e-4);
    CHECK(shallow > 3 * deep);
    Switches().apply();
}

TEST_CASE("compact: any team gives the same bits") {
    HYPRE_SetCycle("compact");
    Problem problem = pressure_problem(GENERATE(Index{41, 30, 50}, Index{300, 200, 1}));
    problem.jumps = GENERATE(Jumps::none, Jumps::blocks);
    problem.jump = 1e3;
    problem.rhs_in_range = false;
    problem.max_iterations = 3;
    problem.tolerance = 0;
    const Outcome expected = by_patched(problem);
    for (const int team : {2, 3}) {
        HYPRE_SetTeamSize(team);
        CHECK(by_patched(problem).values == expected.values);
    }
    Switches().apply();
}

TEST_CASE("compact: a fixed number of cycles is one symmetric linear operator") {
    const Compact compact;
    Problem problem = pressure_problem({19, 16, 12});
    problem.shift = 0.01;
    problem.solid_one_in = 100;
    problem.period = GENERATE(Index{}, Index{19, 16, 0});
    problem.jumps = GENERATE(Jumps::none, Jumps::blocks);
    problem.jump = 100;
    deal_out(problem, 5);
    const patched::System system(problem, MPI_COMM_WORLD);
    Random random(1);
    std::vector<double> u, v, sum;
    for (long long cell = 0; cell < problem.bounds.cells(); ++cell) {
        u.push_back(random.between(-100, 100));
        v.push_back(random.between(-100, 100) * 1e-3);
        sum.push_back(3 * u.back() + 700 * v.back());
    }
    const int cycles = GENERATE(1, 2);
    const int ranks_in_single = GENERATE(0, 1, test_ranks);
    const bool is_single = ranks_in_single == test_ranks;
    // A caller's plain GMRES or BiCGSTAB gets no nearer to the solution than this error. A second
    // cycle starts from a rounded b - A x, and the matrix's condition magnifies that.
    const double rounding = is_single ? 1e-5 : cycles == 1 ? 1e-14 : 1e-12;
    HYPRE_SetPrecision(world_rank() < ranks_in_single ? "single" : "double");
    const std::string report = report_of([&] {
        const Pfmg pfmg(system, cycles, 1e-30);
        const std::vector<double> mu = pfmg.apply(u), mv = pfmg.apply(v);
        std::vector<double> error = pfmg.apply(sum);
        const double size = dot(error, error);
        for (size_t cell = 0; cell < error.size(); ++cell) {
            error[cell] -= 3 * mu[cell] + 700 * mv[cell];
        }
        const double nonlinear = std::sqrt(dot(error, error) / size);
        CHECK(nonlinear / rounding < 1);
        CHECK((nonlinear > 1e-10) == is_single);
        CHECK(std::abs(dot(u, mv) - dot(v, mu)) < 1e-6 * std::sqrt(dot(u, mu) * dot(v, mv)));
        CHECK(pfmg.apply(u) == mu);
    });
    CHECK(!mentions(report, "not the compact cycle"));
}

TEST_CASE("compact: a rewritten matrix is solved as written, with no Setup", "[slow]") {
    const Compact compact;
    Problem problem = pressure_problem({20, 20, 20});
    deal_out(problem, 2);
    const patched::System system(problem, MPI_COMM_WORLD);
    const Pfmg pfmg(system, 40, problem.tolerance);
    pfmg.solve();
    for (const int solid_one_in : {100, 0}) {
        problem.strength[solid_one_in > 0 ? 0 : 2] *= 50;
        problem.solid_one_in = solid_one_in;
        problem.jumps = solid_one_in > 0 ? Jumps::blocks : Jumps::none;
        problem.jump = 1e3;
        system.write_matrix(1);
        std::vector<double> b;
        problem.bounds.for_each([&](const Index &cell) { b.push_back(problem.rhs(cell)); });
        CHECK(report_of([&] {
                  CHECK(problem.true_residual(pfmg.apply(b)) < problem.tolerance);
              }).find("not the compact") == std::string::npos);
    }
}

TEST_CASE("compact: a residual of 1e-16 is reported within 20 iterations") {
    const Compact compact;
    Problem problem = pressure_problem({16, 16, 16});
    problem.shift = 0.01;
    problem.uniform = true;
    problem.tolerance = 1e-16;
    problem.max_iterations = 20;
    const Reported result = solve(problem);
    CHECK(!mentions(result.report, "not the compact cycle"));
    CHECK(result.residual < 1e-16);
    CHECK(problem.true_residual(result.values) < 1e-14);
}

TEST_CASE("compact: couplings that are next to nothing beside a mass term count as zero",
          "[slow]") {
    const Compact compact;
    Problem problem = pressure_problem({12, 12, 12});
    problem.symmetric = GENERATE(true, false);
    problem.shift = 0.01;
    problem.strength[GENERATE(0, 1, 2)] = 1e-25;
    if (GENERATE(false, true)) {
        deal_out(problem, 3);
    }
    check_solved_by_compact(problem, 12);
    problem.shift = 0;
    CHECK(mentions(solve(problem).report, "too many decades"));
}

TEST_CASE("compact: what it does not cover takes the caller's solver, and the report says why",
          "[slow]") {
    const Compact compact;
    const std::pair<std::function<void(Problem &)>, const char *> cases[] = {
        {[](Problem &p) { p.reach = 3, p.wraps_preconditioner = true; },
         compact.is_on_host() ? "its own Krylov loop" : "5- or 7-point"},
        {[](Problem &p) { p.symmetric = false, p.solver = Method::gmres, p.advection = 5; },
         "not symmetric"},
        {[](Problem &p) { p.reach = 3, p.solid_one_in = 100; },
         compact.is_on_host() ? "rows without couplings" : "5- or 7-point"},
        {[](Problem &p) { p.strength[1] = -0.01, p.shift = 1; }, "one sign"},
        {[](Problem &p) { p.shift = -1e-4; }, "diagonal is smaller"},
        {[](Problem &p) { p.shift = 1e20; }, "too many decades"},
        {[](Problem &p) { p.max_iterations = 4; }, "iteration limit"},
        {[](Problem &) { HYPRE_SetCycle(world_rank() == 2 ? "stock" : "compact"); }, "disagree"},
    };
    for (const auto &[change, reason] : cases) {
        Problem problem = pressure_problem({20, 20, 20});
        deal_out(problem, 3);
        problem.shift = 0.01;
        change(problem);
        const Reported result = solve(problem);
        INFO(result.report);
        CHECK(mentions(result.report, reason));
        check_same_answer(by_stock(problem), result);
    }
}

TEST_CASE("compact: after a solve that went badly it returns, once the matrix has changed") {
    const Compact compact;
    Problem problem = pressure_problem({14, 14, 14});
    problem.solver = GENERATE(Method::pfmg, Method::pcg);
    problem.preconditioner = problem.solver == Method::pcg ? Method::pfmg : Method::none;
    deal_out(problem, 4);
    const patched::System system(problem, MPI_COMM_WORLD);
    const patched::Solvers solvers(problem, MPI_COMM_WORLD);
    solvers.set_up(system);
    const auto iterations_with = [&](int limit) {
        solvers.outer.set_limit(solvers.outer.handle, limit);
        HYPRE_StructVectorSetConstantValues(system.x, 0);
        HYPRE_ClearAllErrors();
        return solvers.solve(system).iterations;
    };
    const int by_compact = iterations_with(80);
    for (const int changes : {1, 2, 4}) {
        iterations_with(2);
        for (int change = 0; change < changes; ++change) {
            CHECK(iterations_with(80) > by_compact);
            system.write_matrix(1);
        }
        CHECK(iterations_with(80) == by_compact);
    }
}

TEST_CASE("compact: PCG outlasts a stand-in that withdraws inside the loop's own call") {
    const Compact compact;
    Problem problem = pressure_problem({12, 12, 12});
    problem.shift = 0.01;
    problem.two_norm = false;
    problem.rhs_in_range = false;
    // <b, b> overflows, and <M b, b> does not.
    problem.matrix_scale = 1e30;
    problem.rhs_scale = 1e155;
    const Reported result = solve(problem);
    CHECK(mentions(result.report, "is not finite"));
    CHECK(difference(by_stock(problem), result) < 1e-8);
}

TEST_CASE("compact: NaN in b does not spoil the next solve") {
    const Compact compact;
    Problem problem = pressure_problem({12, 12, 12});
    deal_out(problem, 6);
    const patched::System system(problem, MPI_COMM_WORLD);
    const Pfmg pfmg(system, 60, 1e-6);
    std::vector<double> b;
    problem.bounds.for_each([&](const Index &cell) { b.push_back(problem.rhs(cell)); });
    const double kept = std::exchange(b[77], NAN);
    CHECK(std::isnan(pfmg.apply(b)[77]));
    b[77] = kept;
    CHECK(problem.true_residual(pfmg.apply(b)) < 1e-6);
}

TEST_CASE("compact: rows that are stored once give the iterates of a device, which stores all") {
    HYPRE_SetCycle("compact");
    const unsigned seed = GENERATE(range(0U, 12U));
    Random random(seed);
    Problem problem = pressure_problem(
        {random.pick({100, 103}), random.between(15, 20), random.pick({1, 9, 12})});
    problem.uniform = true;
    problem.shift = 0.001;
    problem.symmetric = random.one_in(2);
    problem.strength = {1, 0.8, 1.1};
    problem.solid_one_in = random.pick({0, 400});
    if (random.one_in(3)) {
        problem.rooms = {{{49, 3, 0}, {60, 6, 3}}};
    }
    problem.period = {random.one_in(2) ? problem.bounds.size(0) : 0,
                      random.one_in(3) ? problem.bounds.size(1) : 0, 0};
    const int axis = random.between(0, 1);
    problem.boxes = {problem.bounds, problem.bounds};
    problem.boxes[0].upper[axis] = axis == 0 ? 48 : 11;
    problem.boxes[1].lower[axis] = problem.boxes[0].upper[axis] + 1;
    problem.owners = {0, 2};
    problem.tolerance = 0;
    problem.max_iterations = 2;
    HYPRE_SetGatherCells(0);
    INFO(problem.describe());
    const Reported shared = solve(problem);
    INFO(shared.report);
    CHECK(mentions(shared.report, "with equal rows stored once"));
    HYPRE_SetEmulateDevice("staged");
    CHECK(difference(by_patched(problem), shared) < 1e-4);
    Switches().apply();
}

TEST_CASE("compact: it takes hypre's constant-coefficient storage") {
    HYPRE_SetCycle("compact");
    Problem problem = pressure_problem({GENERATE(14, 50), 12, 9});
    problem.constant = GENERATE(ConstantEntries::all, ConstantEntries::couplings);
    problem.symmetric = GENERATE(true, false);
    problem.uniform = problem.self_coupled = true;
    problem.outward = 1;
    problem.rhs_in_range = false;
    deal_out(problem, 7);
    check_solved_by_compact(problem, 8);
    Switches().apply();
}

TEST_CASE("compact: the next solver on the same boxes reuses the memory, while a grid lives") {
    const Compact compact;
    Problem problem = pressure_problem({20, 18, 16});
    deal_out(problem, 8);
    Problem other = problem;
    other.strength = {GENERATE(1.0, 30.0), 1, 1};
    const auto allocations_of_a_set_up = [](const Problem &given) {
        const patched::System system(given, MPI_COMM_WORLD);
        const long before = allocations();
        const Pfmg pfmg(system, 40, given.tolerance);
        const long made = allocations() - before;
        CHECK(given.true_residual(pfmg.solve()) < given.tolerance);
        return made;
    };
    const long first = allocations_of_a_set_up(problem);
    CHECK(allocations_of_a_set_up(problem) > first / 2);

    const patched::System keeps_a_grid(problem, MPI_COMM_WORLD);
    allocations_of_a_set_up(problem);
    CHECK(allocations_of_a_set_up(problem) < first / 2);
    allocations_of_a_set_up(other);
    deal_out(other, 9);
    allocations_of_a_set_up(other);
}

TEST_CASE("compact: ranks may destroy their solvers in different orders") {
    const Compact compact;
    Problem problem = pressure_problem({20, 18, 16});
    deal_out(problem, 8);
    Problem other = problem;
    other.strength = {30, 1, 1};
    const patched::System first(problem, MPI_COMM_WORLD), second(other, MPI_COMM_WORLD);
    std::optional<Pfmg> solvers[2];
    solvers[0].emplace(first, 40, 1e-9);
    solvers[1].emplace(second, 40, 1e-9);
    solvers[world_rank() % 2].reset();
    solvers[1 - world_rank() % 2].reset();
    CHECK(problem.true_residual(Pfmg(first, 40, 1e-9).solve()) < 1e-9);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Rough coefficients, and matrices that are only nearly of the compact cycle's kind.
#include "tests/compact/problems.hpp"

TEST_CASE("compact: split aggregates solve rough problems on any grid", "[slow]") {
    const Compact compact;
    const std::function<void(Problem &)> changes[] = {
        [](Problem &p) { p.shift = 1e-3; },
        [](Problem &p) {
            p.period = {p.bounds.size(0), p.bounds.size(1), 0};
        },
        [](Problem &p) { p.solid_one_in = 6; },
        [](Problem &p) {
            p.rooms = {{{2, 4, 0}, {8, 10, 6}}};
        },
        [](Problem &p) {
            p.strength = {1, 100, 1};
        },
        [](Problem &p) {
            p.strength = {1, 0, 1};
        },
        [](Problem &p) { p.penalty = 1e14, p.shift = 1e-9, p.rhs_in_range = false; },
        [](Problem &p) {
            p.symmetric = false, p.row_scale = RowScale::diagonal, p.solver = Method::gmres;
        },
        [](Problem &p) { p.boxes.pop_back(), p.owners.pop_back(), p.mark_cells(); },
    };
    unsigned seed = 0;
    for (const auto &change : changes) {
        for (const Index &cells : {Index{21, 18, 15}, Index{61, 44, 1}}) {
            Problem problem = pressure_problem(cells);
            problem.jumps = ++seed % 4 == 1 ? Jumps::drops : Jumps::blocks;
            problem.jump = 1e4;
            deal_out(problem, seed);
            change(problem);
            INFO(problem.describe());
            CHECK(mentions(check_solved_by_compact(problem, 20), "with split aggregates"));
        }
    }
}

TEST_CASE("compact: a smooth matrix keeps its structured levels") {
    const Compact compact;
    Problem problem = pressure_problem({21, 18, 15});
    problem.uniform = true;
    problem.grading = GENERATE(1, 4);
    problem.strength[2] = GENERATE(1, 50);
    deal_out(problem, 1);
    CHECK(!mentions(check_solved_by_compact(problem, 14), "with split aggregates"));
}

// Such fields make the cycle indefinite, if a coarse face may be too weak.
TEST_CASE("compact: speckles of any strength leave the cycle positive", "[slow]") {
    HYPRE_SetCycle("compact");
    Problem problem = pressure_problem(GENERATE(Index{40, 40, 40}, Index{200, 200, 1}));
    problem.jumps = Jumps::speckles;
    problem.jump = GENERATE(1e-5, 1e5);
    problem.penalty = 1e5;
    deal_out(problem, 2);
    check_solved_by_compact(problem, 35);
    Switches().apply();
}

TEST_CASE("compact: single cycles serve a closed box whose cells grow towards the walls") {
    HYPRE_SetCycle("compact");
    Problem problem = pressure_problem({36, 27, 27});
    problem.uniform = true;
    problem.growth = 1.25;
    problem.ball = 4;
    problem.symmetric = false;
    problem.row_scale = RowScale::volume;
    problem.solver = Method::bicgstab;
    problem.wraps_preconditioner = true;
    problem.tolerance = 1e-8;
    deal_out(problem, 3);
    check_solved_by_compact(problem, 20);
    Switches().apply();
}

TEST_CASE("compact: penalty rows cost single cycles few iterations") {
    const Compact compact;
    Problem problem = pressure_problem({20, 18, 16});
    problem.penalty = 1e14;
    problem.shift = 1e-9;
    problem.rhs_in_range = false;
    problem.solver = GENERATE(Method::pcg, Method::gmres);
    problem.wraps_preconditioner = true;
    deal_out(problem, 4);
    check_solved_by_compact(problem, 12);
}

TEST_CASE("compact: boundary values may be rows on which their neighbours still depend") {
    HYPRE_SetCycle("compact");
    Problem problem = pressure_problem(GENERATE(Index{20, 18, 16}, Index{70, 40, 1}));
    problem.symmetric = false;
    problem.fixed_walls = true;
    problem.solver = Method::gmres;
    const int seed = GENERATE(0, 1, 2, 3);
    problem.wraps_preconditioner = seed % 2 == 0;
    problem.zero_guess = problem.uniform = seed < 2;
    problem.row_scale = seed == 3 ? RowScale::volume : RowScale::none;
    problem.period[1] = seed == 2 ? problem.bounds.size(1) : 0;
    deal_out(problem, seed);
    check_solved_by_compact(problem, 11);
    Switches().apply();
}

TEST_CASE("compact: LGMRES solves a closed box with next to no mass term") {
    const Compact compact;
    Problem problem = pressure_problem({16, 16, 16});
    problem.solver = Method::lgmres;
    problem.shift = 1e-11;
    problem.jumps = GENERATE(Jumps::none, Jumps::drops);
    problem.jump = 1e3;
    problem.matrix_scale = problem.jumps == Jumps::none ? 1 : 1e70;
    deal_out(problem, 5);
    check_solved_by_compact(problem, 20);
}

TEST_CASE("compact: single cycles make way where single precision cannot hold their result") {
    const Compact compact;
    Problem problem = pressure_problem({16, 16, 16});
    problem.solver = Method::gmres;
    problem.wraps_preconditioner = true;
    problem.shift = 1e-9;
    problem.rhs_in_range = false;
    problem.tolerance = 1e-4;
    deal_out(problem, 5);
    const Reported solved = solve(problem);
    CHECK(mentions(solved.report, "too near singular"));
    check_solved(problem, solved);
}

TEST_CASE("compact: the nearest matrix serves wider stencils and rows that are not quite symmetric",
          "[slow]") {
    HYPRE_SetCycle("compact");
    const std::function<void(Problem &)> changes[] = {
        [](Problem &p) { p.reach = 2; },
        [](Problem &p) { p.reach = 3, p.symmetric = false, p.outward = 1; },
        [](Problem &p) {
            p.reach = 3, p.period = {20, 17, 0};
        },
        [](Problem &p) {
            p.symmetric = false, p.third_order_wall = true, p.row_scale = RowScale::diagonal;
        },
        [](Problem &p) { p.symmetric = false, p.advection = 0.01, p.shift = 0.01; },
    };
    unsigned seed = 0;
    for (const auto &change : changes) {
        for (const int planes : {1, 14}) {
            Problem problem = pressure_problem({20, 17, planes});
            problem.solver = Method::pfmg;
            problem.preconditioner = Method::none;
            change(problem);
            deal_out(problem, ++seed);
            HYPRE_SetGatherCells(planes == 1 ? 128 : 0);
            CHECK(mentions(check_solved_by_compact(problem, 22), "from the nearest"));
        }
    }
    Switches().apply();
}

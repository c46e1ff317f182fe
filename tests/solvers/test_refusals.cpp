// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/solvers/table.hpp"
#include "tests/support/allocations.hpp"

#include <cmath>

using patched::Solvers;
using patched::System;

namespace {

std::vector<Index> star(int reach) {
    std::vector<Index> offsets{{0, 0, 0}};
    for (int axis = 0; axis < 3; ++axis) {
        for (int step = -reach; step <= reach; ++step) {
            if (step != 0) {
                offsets.emplace_back()[axis] = step;
            }
        }
    }
    return offsets;
}

// One box on each rank, and seven points.
struct Shapes {
    Shapes(Index lower, Index upper) {
        HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &grid);
        HYPRE_StructGridSetExtents(grid, lower.data(), upper.data());
        HYPRE_StructGridAssemble(grid);
        HYPRE_StructStencilCreate(3, 7, &stencil);
        int entry = 0;
        for (Index offset : star(1)) {
            HYPRE_StructStencilSetElement(stencil, entry++, offset.data());
        }
    }
    Shapes(const Shapes &) = delete;
    ~Shapes() {
        HYPRE_StructStencilDestroy(stencil);
        HYPRE_StructGridDestroy(grid);
    }

    HYPRE_StructGrid grid = nullptr;
    HYPRE_StructStencil stencil = nullptr;
};

// Hybrid and DiagScale do nothing in Setup.
void check_refusal(const Problem &problem, const Run &run, const std::string &cause) {
    Outcome outcome;
    const std::string messages = messages_of([&] {
        outcome = run([&](MPI_Comm comm) {
            const System system(problem, comm);
            const Solvers solvers(problem, comm);
            const bool is_refused = solvers.set_up(system) != 0 ||
                                    problem.solver == Method::hybrid ||
                                    mentions(cause, "DiagScale");
            HYPRE_ClearAllErrors();
            Outcome own = solvers.solve(system);
            own.error = is_refused && own.error != 0 ? 0 : 1;
            return own;
        });
    });
    INFO(messages);
    CHECK(outcome.error == 0);
    CHECK(mentions(messages, cause));
    CHECK((problem.solver == Method::cyclic_reduction || !(outcome.residual <= 1e-3)));
}

} // namespace

TEST_CASE("a stencil that reaches beyond the ghosts is refused by every solver", "[solvers]") {
    Problem given = small_problem();
    given.symmetric = false;
    given.stencil = star(GENERATE(2, 3));
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        check_refusal(problem, run, "stencil");
    });
}

TEST_CASE("multigrid refuses the stencils that it does not know", "[solvers]") {
    Problem given = small_problem();
    given.symmetric = false;
    given.max_iterations = 4;
    given.stencil = GENERATE(
        std::vector<Index>{{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
        std::vector<Index>{{0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}},
        std::vector<Index>{
            {0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {1, 1, 1}, {-1, -1, -1}});
    for_each_solver(given, [&](const Problem &problem, const Run &run) {
        if (has_multigrid(problem)) {
            check_refusal(problem, run, "needs a 5- or 9-point stencil");
        }
    });
}

TEST_CASE("SMG takes a plane's or a line's stencil on a grid of one", "[solvers]") {
    Problem problem = small_problem();
    problem.symmetric = false;
    problem.solver = Method::smg;
    problem.stencil = {{0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}};
    const int rows = GENERATE(1, 6);
    problem.stencil.resize(rows == 1 ? 3 : 5);
    problem.boxes = {problem.bounds = {{0, 0, 0}, {6, rows - 1, 0}}};
    problem.mark_cells();
    const Outcome outcome = patched::solve(problem, MPI_COMM_SELF);
    CHECK(outcome.error == 0);
    CHECK(problem.true_residual(outcome.values) < problem.tolerance);
}

TEST_CASE("each solver names what else it cannot take", "[solvers]") {
    struct Case {
        Method solver;
        void (*change)(Problem &);
        const char *cause;
    };
    const auto constant = [](Problem &problem) { problem.constant = ConstantEntries::all; };
    const auto couplings = [](Problem &problem) { problem.constant = ConstantEntries::couplings; };
    const auto corners = [](Problem &problem) { problem.reach = problem.relax_type = 2; };
    const auto no_centre = [](Problem &problem) { problem.stencil = {{1, 0, 0}, {-1, 0, 0}}; };
    const auto one_axis = [](Problem &problem) {
        problem.ndim = 1;
        problem.owners = {0};
        problem.boxes = {problem.bounds = {{0, 0, 0}, {15, 0, 0}}};
    };
    for (const Case &each :
         {Case{Method::smg, constant, "SMG cannot take constant"},
          Case{Method::smg, couplings, "SMG cannot take constant"},
          Case{Method::sparse_msg, constant, "SparseMSG cannot take constant"},
          Case{Method::cyclic_reduction, couplings, "reduction cannot take constant"},
          Case{Method::pcg, constant, "DiagScale needs"}, Case{Method::pfmg, corners, "red-black"},
          Case{Method::jacobi, no_centre, "center"},
          Case{Method::gmres, no_centre, "DiagScale needs"},
          Case{Method::cyclic_reduction, no_centre, "center"},
          Case{Method::pfmg, one_axis, "PFMG needs"}, Case{Method::smg, one_axis, "SMG needs"}}) {
        Problem problem = small_problem();
        problem.symmetric = false;
        problem.solver = each.solver;
        problem.preconditioner = Method::diagonal;
        each.change(problem);
        problem.mark_cells();
        INFO(problem.describe());
        check_refusal(
            problem, [](const Program &program) { return program(MPI_COMM_SELF); }, each.cause);
    }
}

TEST_CASE("a refused Setup does not leave the earlier one in use", "[solvers][slow]") {
    for_each_solver(small_problem(), [&](const Problem &problem, const Run &run) {
        Problem upwind = problem;
        upwind.symmetric = false;
        upwind.stencil = {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
        upwind.max_iterations = 4;
        const auto solve_after = [&](MPI_Comm comm, bool is_mended) {
            const System good(problem, comm);
            const System bad(upwind, comm);
            const Solvers solvers(upwind, comm);
            solvers.set_up(good);
            solvers.set_up(bad);
            HYPRE_ClearAllErrors();
            if (!is_mended) {
                return solvers.solve(bad);
            }
            solvers.outer.set_limit(solvers.outer.handle, problem.max_iterations);
            solvers.set_up(good);
            return solvers.solve(good);
        };
        if (has_multigrid(problem)) {
            messages_of([&] {
                CHECK(run([&](MPI_Comm comm) { return solve_after(comm, false); }).error != 0);
                const Outcome mended = run([&](MPI_Comm comm) { return solve_after(comm, true); });
                CHECK(problem.true_residual(mended.values) < 2 * problem.tolerance);
            });
        }
    });
}

TEST_CASE("a refused Solve does not report the iterations of an earlier one", "[solvers][slow]") {
    for_each_solver(small_problem(), [&](const Problem &problem, const Run &run) {
        Problem too_wide = problem;
        too_wide.symmetric = false;
        too_wide.stencil = star(2);
        messages_of([&] {
            const Outcome refused = run([&](MPI_Comm comm) {
                const System good(problem, comm);
                const System bad(too_wide, comm);
                const Solvers solvers(problem, comm);
                solvers.set_up(good);
                solvers.solve(good);
                solvers.set_up(bad);
                HYPRE_ClearAllErrors();
                return solvers.solve(bad);
            });
            CHECK(refused.error != 0);
            CHECK(refused.iterations == 0);
        });
    });
}

TEST_CASE("a matrix too large for one rank is refused before it is allocated", "[solvers]") {
    Index lower{0, 0, world_rank() == 0 ? 0 : 849 + world_rank()};
    Index upper = world_rank() == 0 ? Index{849, 849, 849} : Index{3, 3, lower[2]};
    const Shapes shapes(lower, upper);
    const long before = live_allocations();
    HYPRE_StructMatrix a = nullptr;
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, shapes.grid, shapes.stencil, &a);
    HYPRE_StructMatrixSetSymmetric(a, GENERATE(0, 1));
    HYPRE_StructVector x = nullptr;
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, shapes.grid, &x);
    std::array<int, 6> deep{300, 300, 300, 300, 300, 300};
    if (world_rank() == 0) {
        HYPRE_StructVectorSetNumGhost(x, deep.data());
    }
    const auto fails = [](HYPRE_Int error) { return HYPRE_ClearAllErrors(), error != 0; };

    const std::string messages = messages_of([&] {
        CHECK(fails(HYPRE_StructMatrixInitialize(a)) == (world_rank() == 0));
        CHECK(fails(HYPRE_StructVectorInitialize(x)) == (world_rank() == 0));
    });
    CHECK(mentions(messages, "use more ranks, or configure with --enable-bigint"));
    double value = 1;
    int entry = 0;
    CHECK(fails(HYPRE_StructMatrixSetBoxValues(a, lower.data(), lower.data(), 1, &entry, &value)) ==
          (world_rank() == 0));
    CHECK(fails(HYPRE_StructVectorSetValues(x, lower.data(), value)) == (world_rank() == 0));
    CHECK(fails(HYPRE_StructMatrixAssemble(a)));
    HYPRE_StructSolver solver = nullptr;
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &solver);
    messages_of([&] { CHECK(fails(HYPRE_StructPFMGSetup(solver, a, x, x))); });
    CHECK(fails(HYPRE_StructPFMGSolve(solver, a, x, x)));
    HYPRE_StructPFMGDestroy(solver);
    HYPRE_StructVectorDestroy(x);
    HYPRE_StructMatrixDestroy(a);
    CHECK(live_allocations() == before);
}

TEST_CASE("a matrix whose coarse level is too large for one rank is refused on all", "[solvers]") {
    Problem problem = small_problem();
    problem.solver = GENERATE(Method::pfmg, Method::smg, Method::sparse_msg);
    problem.preconditioner = Method::none;
    HYPRE_SetCycle(GENERATE("stock", "compact"));
    const int last = problem.solver == Method::smg ? 659 : 619;
    Index lower{0, 0, world_rank() == 0 ? 0 : last + world_rank()};
    Index upper = world_rank() == 0 ? Index{last, last, last} : Index{3, 3, lower[2]};
    const Shapes shapes(lower, upper);
    // They get their layouts and no values, so nothing large may be touched.
    HYPRE_StructMatrix a = hypre_StructMatrixCreate(MPI_COMM_WORLD, shapes.grid, shapes.stencil);
    HYPRE_StructVector x = hypre_StructVectorCreate(MPI_COMM_WORLD, shapes.grid);
    hypre_StructMatrixInitializeShell(a);
    hypre_StructVectorInitializeShell(x);
    const Solvers solvers(problem, MPI_COMM_WORLD);
    const Solver &solver = solvers.outer;
    CHECK(mentions(messages_of([&] { CHECK(solver.set_up(solver.handle, a, x, x) != 0); }),
                   "a coarse level would have too many values"));
    HYPRE_ClearAllErrors();
    CHECK(solver.solve(solver.handle, a, x, x) != 0);
    HYPRE_StructVectorDestroy(x);
    HYPRE_StructMatrixDestroy(a);
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include <HYPRE_switches.h>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace {

const std::vector<Box> two_halves{{{0, 0}, {3, 7}}, {{4, 0}, {7, 7}}};

std::string report_on_assemble(std::vector<Box> boxes) {
    HYPRE_StructGrid grid = nullptr;
    HYPRE_StructGridCreate(MPI_COMM_SELF, 2, &grid);
    for (Box &box : boxes) {
        HYPRE_StructGridSetExtents(grid, box.lower.data(), box.upper.data());
    }
    std::string report = report_of([&] { HYPRE_StructGridAssemble(grid); });
    CHECK(hypre_StructGridNumBoxes(grid) == static_cast<int>(boxes.size()));
    HYPRE_StructGridDestroy(grid);
    return report;
}

Problem solvable_patches() {
    Problem problem = cube_problem(12);
    problem.max_iterations = 200;
    return problem;
}

// With the stock cycle it must also be stock's answer.
void check_on_both_cycles(const Problem &problem, const std::function<Outcome(MPI_Comm)> &stock,
                          const std::function<Outcome(MPI_Comm)> &patched) {
    INFO(problem.describe());
    const Outcome expected = on_processes(stock);
    REQUIRE(expected.residual < problem.tolerance);
    HYPRE_SetCycle("stock");
    check_same_answer(expected, on_processes(patched));
    HYPRE_SetCycle("compact");
    const Outcome compact = on_processes(patched);
    CHECK(compact.error == 0);
    CHECK(difference(expected, compact) < 1e-5);
}

// The largest difference between a ghost of x that the stencil reads and the neighbour's value.
template <class System, class Solvers>
double worst_ghost(const Problem &problem) {
    const System system(problem, MPI_COMM_WORLD);
    const Solvers solvers(problem, MPI_COMM_WORLD);
    solvers.set_up(system);
    const Outcome all = on_processes([&](MPI_Comm /*world*/) { return solvers.solve(system); });
    REQUIRE(hypre_StructGridNumBoxes(system.grid) == static_cast<int>(system.own.size()));
    double worst = 0;
    for (int number = 0; number < static_cast<int>(system.own.size()); ++number) {
        system.own[number].for_each([&](const Index &cell) {
            problem.for_each_entry(cell, [&](const Index &other, const Index &offset,
                                             double value) {
                Index at{cell[0] + offset[0], cell[1] + offset[1], cell[2] + offset[2]};
                const double seen = *hypre_StructVectorBoxDataValue(system.x, number, at.data());
                worst = std::max(
                    worst, std::abs(value * (seen - all.values[problem.bounds.offset(other)])));
            });
        });
    }
    return worst;
}

// Each rank has its own, and writes and reads only its own files.
struct Scratch {
    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("hypre-ep-" + std::to_string(getpid()));

    Scratch() { std::filesystem::create_directory(folder); }
    ~Scratch() { std::filesystem::remove_all(folder); }

    std::string text(const std::string &name) const {
        std::ifstream file(folder / (name + ".0000" + std::to_string(world_rank())));
        REQUIRE(file.is_open());
        return {std::istreambuf_iterator<char>(file), {}};
    }
};

} // namespace

TEST_CASE("Assemble merges boxes unless that is off or unsafe, and the caller keeps its own") {
    CHECK(mentions(report_on_assemble(two_halves), "merged 2 boxes into 1"));
    CHECK(mentions(report_on_assemble({two_halves[0], two_halves[1], {{2, 2}, {5, 5}}}),
                   "some overlap"));
    HYPRE_SetMergeBoxes(0);
    CHECK(mentions(report_on_assemble(two_halves), "keeps its 2 boxes"));
}

TEST_CASE("objects may be made in any order, on twin grids, and used by box number", "[slow]") {
    Problem problem = solvable_patches();
    problem.early_matrix = GENERATE(Early::nothing, Early::created, Early::written);
    problem.early_vectors = GENERATE(Early::nothing, Early::initialized);
    problem.early_ranks = GENERATE(~0U, 2U);
    problem.twin_grid = GENERATE(true, false);
    problem.by_box_number = !problem.twin_grid;
    check_on_both_cycles(
        problem, [&](MPI_Comm comm) { return stock::solve(problem, comm); },
        [&](MPI_Comm comm) { return patched::solve(problem, comm); });
}

TEST_CASE("SStruct and read matrices, raw writes and a caller's preconditioner see its boxes",
          "[slow]") {
    const Scratch scratch;
    const Access access = GENERATE(Access::sstruct_matrix, Access::read_matrix, Access::raw_writes,
                                   Access::own_preconditioner);
    Problem problem = solvable_patches();
    problem.symmetric = GENERATE(false, true);
    problem.early_vectors = GENERATE(Early::nothing, Early::created);
    CAPTURE(access);
    const std::string prefix = scratch.folder / "a";
    check_on_both_cycles(
        problem, [&](MPI_Comm comm) { return stock::solve_with(access, problem, comm, prefix); },
        [&](MPI_Comm comm) { return patched::solve_with(access, problem, comm, prefix); });
}

TEST_CASE("a solver that has converged leaves the neighbours' values in the ghosts of x",
          "[slow]") {
    Problem problem = solvable_patches();
    problem.solver = GENERATE(Method::pfmg, Method::smg);
    problem.preconditioner = Method::none;
    problem.period[1] = problem.solver == Method::pfmg ? 12 : 0;
    HYPRE_SetMergeBoxes(GENERATE(1, 0));
    HYPRE_SetCycle(GENERATE("stock", "compact"));
    CHECK(worst_ghost<stock::System, stock::Solvers>(problem) == 0);
    CHECK(worst_ghost<patched::System, patched::Solvers>(problem) == 0);
}

TEST_CASE("a Krylov solver's residual vector has the caller's boxes, and follows each solve") {
    Problem problem = solvable_patches();
    problem.by_box_number = true;
    problem.max_iterations = 1;
    const patched::System system(problem, MPI_COMM_WORLD);
    const patched::Solvers solvers(problem, MPI_COMM_WORLD);
    solvers.set_up(system);
    void *residual = nullptr;
    HYPRE_PCGGetResidual(reinterpret_cast<HYPRE_Solver>(solvers.outer.handle),
                         static_cast<void *>(&residual));
    solvers.solve(system);
    HYPRE_StructMatrixMatvec(-1, system.a, system.x, 1, system.b);
    CHECK(difference({0, 0, 0, system.values_of(system.b)},
                     {0, 0, 0, system.values_of(static_cast<HYPRE_StructVector>(residual))}) <
          1e-12);
}

TEST_CASE("printed files are stock's byte for byte, and read back into stock's product",
          "[seeds]") {
    const Scratch scratch;
    for (unsigned seed = 0; seed < sample(40); ++seed) {
        const Problem problem = random_grid(seed, 1 + static_cast<int>(seed % 3), 9);
        INFO(problem.describe());
        for (const int ghosts : {1, 0}) {
            stock::print(problem, MPI_COMM_WORLD, scratch.folder / "stock", ghosts);
            patched::print(problem, MPI_COMM_WORLD, scratch.folder / "patched", ghosts);
            CAPTURE(ghosts);
            CHECK((scratch.text("patched.a") == scratch.text("stock.a")));
            CHECK((scratch.text("patched.b") == scratch.text("stock.b")));
        }
        const std::string prefix = scratch.folder / "stock";
        CHECK(difference(on_processes([&](MPI_Comm comm) {
                             return stock::read_and_multiply(problem, comm, prefix);
                         }),
                         on_processes([&](MPI_Comm comm) {
                             return patched::read_and_multiply(problem, comm, prefix);
                         })) < 1e-13);
    }
}

TEST_CASE("a random fill puts stock's values in stock's cells", "[seeds]") {
    for (unsigned seed = 0; seed < sample(30); ++seed) {
        const Problem problem = random_grid(seed, 1 + static_cast<int>(seed % 3), 12);
        INFO(problem.describe());
        CHECK(on_endpoints({2, 2}, [&](MPI_Comm comm) {
                  return patched::fill_at_random(problem, comm);
              }).values == on_processes([&](MPI_Comm comm) {
                               return stock::fill_at_random(problem, comm);
                           }).values);
    }
}

TEST_CASE("a grid that was never assembled can be destroyed") {
    HYPRE_StructGrid grid = nullptr;
    HYPRE_StructGridCreate(MPI_COMM_WORLD, 3, &grid);
    CHECK(HYPRE_StructGridDestroy(grid) == 0);
}

TEST_CASE("SMG gives stock's iterates where a period is no power of two", "[slow]") {
    Problem problem;
    problem.bounds = {{0, 0, 0}, {19, 19, 19}};
    Box{{0, 0, 0}, {1, 1, 1}}.for_each([&](const Index &place) {
        const Index lower{10 * place[0], 10 * place[1], 10 * place[2]};
        problem.boxes.push_back({lower, {lower[0] + 9, lower[1] + 9, lower[2] + 9}});
        problem.owners.push_back(place[0]);
    });
    problem.period = {0, 20, 20};
    problem.preconditioner = Method::smg;
    problem.max_iterations = 8;
    problem.rewrite = GENERATE(Rewrite::never, Rewrite::between_solves);
    problem.reassemble = true;
    problem.mark_cells();
    Outcome actual;
    const std::string report = report_of([&] { actual = by_patched(problem); });
    check_same_answer(by_stock(problem), actual);
    CHECK(mentions(report, "merged 4 boxes into 1"));
    CHECK(mentions(report, "this solver takes the boxes as given"));
}

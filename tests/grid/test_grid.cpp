// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include <HYPRE_switches.h>
#include <_hypre_sstruct_mv.h>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace {

const std::vector<Box> two_halves{{{0, 0}, {3, 7}}, {{4, 0}, {7, 7}}};

int boxes_after_assemble(std::vector<Box> boxes, bool used_first = false) {
    HYPRE_StructGrid grid = nullptr;
    HYPRE_StructVector vector = nullptr;
    HYPRE_StructGridCreate(MPI_COMM_SELF, 2, &grid);
    for (Box &box : boxes) {
        HYPRE_StructGridSetExtents(grid, box.lower.data(), box.upper.data());
    }
    if (used_first) {
        HYPRE_StructVectorCreate(MPI_COMM_SELF, grid, &vector);
    }
    HYPRE_StructGridAssemble(grid);
    const int count = hypre_StructGridNumBoxes(grid);
    HYPRE_StructVectorDestroy(vector);
    HYPRE_StructGridDestroy(grid);
    return count;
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

TEST_CASE("Assemble merges boxes unless that is off or unsafe") {
    CHECK(boxes_after_assemble(two_halves) == 1);
    CHECK(boxes_after_assemble(two_halves, true) == 2);
    CHECK(boxes_after_assemble({two_halves[0], two_halves[1], {{2, 2}, {5, 5}}}) == 3);
    HYPRE_SetMergeBoxes(0);
    CHECK(boxes_after_assemble(two_halves) == 2);
}

TEST_CASE("SStruct grids keep their boxes") {
    HYPRE_SStructGrid grid = nullptr;
    HYPRE_SStructVariable variable = HYPRE_SSTRUCT_VARIABLE_CELL;
    HYPRE_SStructGridCreate(MPI_COMM_SELF, 2, 1, &grid);
    for (Box box : two_halves) {
        HYPRE_SStructGridSetExtents(grid, 0, box.lower.data(), box.upper.data());
    }
    HYPRE_SStructGridSetVariables(grid, 0, 1, &variable);
    HYPRE_SStructGridAssemble(grid);
    CHECK(hypre_StructGridNumBoxes(hypre_SStructPGridCellSGrid(hypre_SStructGridPGrid(grid, 0))) ==
          2);
    HYPRE_SStructGridDestroy(grid);
}

TEST_CASE("printed files are stock's byte for byte, and read back into stock's product") {
    const Scratch scratch;
    for (unsigned seed = 0; seed < 40; ++seed) {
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

TEST_CASE("a random fill puts stock's values in stock's cells") {
    for (unsigned seed = 0; seed < 30; ++seed) {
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

TEST_CASE("SMG gives stock's iterates where a period is no power of two") {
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

// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/cli/options.hpp"

#include "miniapp/geometry/cuts.hpp"
#include "miniapp/input/grid_check.hpp"

namespace miniapp {
namespace {

Block &only_block(Input &input) {
    if (input.grid.blocks.size() != 1) {
        throw InputError("applies only to a grid of one box");
    }
    return input.grid.blocks.front();
}

// A file's domain keeps its size; without a file, cells are cubes.
void set_cells(Input &input, const std::string &text) {
    const Index cells = parse_integers(text, 1, max_cells_per_axis);
    Box &box = only_block(input).box;
    for (int axis = 0; axis < 3; ++axis) {
        if (!input.file.empty()) {
            input.grid.spacing[axis] *= static_cast<double>(box.size(axis)) / cells[axis];
        }
        box.upper[axis] = cells[axis] - 1;
    }
}

void set_patches(Input &input, const std::string &text) {
    Block &block = only_block(input);
    const bool automatic = lowercase(trimmed(text)) == "auto";
    block.patches_per_rank = automatic ? 1 : 0;
    block.patches = automatic ? Index{1, 1, 1} : parse_integers(text, 1, max_cells_per_axis);
}

// Each prime factor lengthens the shortest axis that has more than one cell.
void grow(Input &input, const std::string &text) {
    Block &block = only_block(input);
    check_grid(input.grid);
    int times = parse_integer(text, 1, max_cells_per_axis);
    for (int factor = times; times > 1; --factor) {
        for (; times % factor == 0 && divisors_of(factor).size() == 2; times /= factor) {
            Index axes{2, 1, 0};
            std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) {
                return std::pair(block.box.size(a) == 1, block.box.size(a)) <
                       std::pair(block.box.size(b) == 1, block.box.size(b));
            });
            if (block.box.size(axes[0]) > max_cells_per_axis / factor) {
                throw InputError("the grid would span more than " +
                                 std::to_string(max_cells_per_axis) + " cells");
            }
            block.box.upper[axes[0]] = block.box.size(axes[0]) * factor - 1;
            block.patches[axes[0]] *= factor;
        }
    }
}

void add_problem_options(Overrides &options) {
    options.start_group("Problem");
    options.add("--cells", "X,Y,Z", "Cells along each axis; needed without a FILE", set_cells);
    options.add("--patches", "X,Y,Z",
                "Patches along each axis (1,1,1), or auto for one on each rank", set_patches);
    options.add("--grow", "N", "Take N times the cells and patches, for weak scaling", grow);
    options.add("--periodic", "X,Y,Z", "1 for each periodic axis (0,0,0)",
                [](Input &input, const std::string &text) {
                    const Index flags = parse_integers(text, 0, 1);
                    input.grid.periodic = {flags[0] == 1, flags[1] == 1, flags[2] == 1};
                });
    options.add(
        "--problem", "NAME",
        "Solve one of these in place of a .ups file's own equation: laplace (the default "
        "without a FILE), plume, bubble, paper, flame, aniso, stretched, heat, masked, "
        "furnace, walls, layers, drops, swarm, blocks, foam, lognormal, aquifer, cavity or scaled",
        [](Input &input, const std::string &text) {
            input.problem = parse_choice(
                text, {"laplace", "plume",  "bubble",    "paper",   "flame",  "aniso", "stretched",
                       "heat",    "masked", "furnace",   "walls",   "layers", "drops", "swarm",
                       "blocks",  "foam",   "lognormal", "aquifer", "cavity", "scaled"});
        });
    options.add("--stencil", "NAME",
                "symmetric (default) or full (default for Wasatch with a variable density)",
                [](Input &input, const std::string &text) {
                    input.symmetric = parse_choice(text, {"symmetric", "full"}) == "symmetric";
                });
    options.add(
        "--guess", "NAME",
        "Start each solve from the previous solution (default) or from zero (default for ICE)",
        [](Input &input, const std::string &text) {
            input.zero_guess = parse_choice(text, {"previous", "zero"}) == "zero";
            input.captured_guess = false;
        });
    options.add_count("--timesteps", "Steps to take (3)", &Input::timesteps, max_timesteps);
    options.add("--reassemble", "0|1",
                "Call Assemble on a rewritten symmetric matrix, which Uintah does not (1 on stock)",
                [](Input &input, const std::string &text) {
                    input.reassemble = parse_integer(text, 0, 1) == 1;
                });
}

void add_solver_options(Overrides &options) {
    options.start_group("Solver, as in <Parameters>");
    for (const ParameterTag &tag : parameter_tags()) {
        options.add(
            "--" + tag.name + (tag.option.empty() ? "" : ",--" + tag.option), "VALUE", tag.help,
            [&tag](Input &input, const std::string &text) { tag.set(input.parameters, text); });
    }
    options.add_flag("--tuned", "Give PFMG its fastest settings: relax_type 2 and skip 1",
                     &Input::tuned);
    options.add("--converge-to", "TOLERANCE",
                "Solve by GMRES around a captured cycle, as the application's own loop would",
                [](Input &input, const std::string &text) {
                    input.converge_to = parse_real(text);
                    if (!(input.converge_to > 0 && input.converge_to < 1)) {
                        throw InputError("'" + trimmed(text) + "' is not between 0 and 1");
                    }
                });
    options.add("--cycle", "NAME",
                "The multigrid cycle: stock or compact (HYPRE_EP_CYCLE, or stock)",
                [](Input &input, const std::string &text) {
                    input.cycle = parse_choice(text, {"stock", "compact"});
                });
    options.add("--precision", "NAME",
                "Of a PFMG preconditioner: double or single (HYPRE_EP_PRECISION, or double)",
                [](Input &input, const std::string &text) {
                    input.precision = parse_choice(text, {"double", "single"});
                });
}

void add_layout_options(Overrides &options) {
    options.start_group("Layout");
    options.add("--endpoints", "N", "Threads of each process that act as ranks (1)",
                [](Input &input, const std::string &text) {
                    input.endpoints = parse_integer(text, 1, max_threads);
                    input.endpoint_shape.reset();
                });
    options.add_count("--team-size", "Threads of each endpoint's loops (HYPRE_EP_TEAM_SIZE, or 1)",
                      &Input::team_size, max_threads);
    options.add("--assignment", "NAME",
                "How patches are dealt out: blocks (default), sequential or checkerboard",
                [](Input &input, const std::string &text) {
                    input.assignment = parse_choice(text, {"blocks", "sequential", "checkerboard"});
                });
    options.add(
        "--pin", "0|1", "Pin each thread to a core (1)",
        [](Input &input, const std::string &text) { input.pin = parse_integer(text, 0, 1) == 1; });
    options.add_flag("--device", "Solve on a GPU, chosen by the process's rank on its node",
                     &Input::device);
    options.add_flag("--gpu-aware-mpi", "Hand MPI device memory; the MPI must support that",
                     &Input::gpu_aware_mpi);
}

void add_mode_options(Overrides &options) {
    options.start_group("Modes");
    options.add_flag("--timers", "Also print the solves' time by level and operation",
                     &Input::timers);
    options.add("--print-system", "DIR", "Also print the first solve's system, as DIR/A and DIR/b",
                [](Input &input, const std::string &text) {
                    // hypre forms the file's name in a buffer of 255 bytes.
                    if (text.empty() || text.size() > 240) {
                        throw InputError("the folder's name must have 1 to 240 bytes");
                    }
                    input.print_folder = text;
                });
    options.add_flag("--dry-run", "Resolve the input, and predict messages and load balance",
                     &Input::dry_run);
    options.add_count("--processes", "With --dry-run: the processes to plan for (those launched)",
                      &Input::planned_processes, max_planned_ranks);
    options.add_count("--nodes", "With --dry-run: the nodes that they share", &Input::planned_nodes,
                      max_planned_ranks);
    options.add_flag("--ping-pong", "Find how many flows saturate the link between two nodes",
                     &Input::ping_pong);
}

} // namespace

void add_options(Overrides &options) {
    add_problem_options(options);
    add_solver_options(options);
    add_layout_options(options);
    add_mode_options(options);
}

} // namespace miniapp

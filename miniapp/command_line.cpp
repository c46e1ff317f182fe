// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/command_line.hpp"

#include "miniapp/text.hpp"
#include "miniapp/ups.hpp"

#include <CLI/CLI.hpp>

namespace miniapp {
namespace {

constexpr int max_threads = 1024;
constexpr int max_timesteps = 1'000'000;

using Setter = std::function<void(Input &, const std::string &)>;

// Options are kept as text, and applied in this order once the file has been read.
class Overrides {
public:
    explicit Overrides(CLI::App &app) : app_(app) {}

    void start_group(std::string name) { group_ = std::move(name); }

    CLI::Option *add(const std::string &names, const std::string &kind, const std::string &help,
                     Setter set) {
        CLI::Option *option =
            app_.add_option(names, CLI::callback_t{}, help)->type_name(kind)->group(group_);
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        options_.emplace_back(option, std::move(set));
        return option;
    }

    void apply(Input &input) const {
        for (const auto &entry : options_) {
            if (!entry.first->empty()) {
                in_context(entry.first->get_name(),
                           [&] { entry.second(input, entry.first->results().back()); });
            }
        }
    }

private:
    CLI::App &app_;
    std::string group_;
    std::vector<std::pair<CLI::Option *, Setter>> options_;
};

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

void add_problem_options(Overrides &options) {
    options.start_group("Problem");
    options.add("--cells", "X,Y,Z", "Cells along each axis; needed without a FILE", set_cells);
    options.add("--patches", "X,Y,Z", "Patches along each axis (1,1,1)",
                [](Input &input, const std::string &text) {
                    only_block(input).patches = parse_integers(text, 1, max_cells_per_axis);
                });
    options.add("--periodic", "X,Y,Z", "1 for each periodic axis (0,0,0)",
                [](Input &input, const std::string &text) {
                    const Index flags = parse_integers(text, 0, 1);
                    input.grid.periodic = {flags[0] == 1, flags[1] == 1, flags[2] == 1};
                });
    options.add("--problem", "NAME",
                "Model equation: laplace (default), plume (default for a FILE), bubble",
                [](Input &input, const std::string &text) {
                    input.problem = parse_choice(text, {"laplace", "plume", "bubble"});
                });
    options.add("--stencil", "NAME", "symmetric (default) or full (default for Wasatch)",
                [](Input &input, const std::string &text) {
                    input.symmetric = parse_choice(text, {"symmetric", "full"}) == "symmetric";
                });
    options.add("--guess", "NAME",
                "Start each solve from the previous solution (default) or from zero",
                [](Input &input, const std::string &text) {
                    input.zero_guess = parse_choice(text, {"previous", "zero"}) == "zero";
                });
    options.add("--timesteps", "N", "Steps to take (3)", [](Input &input, const std::string &text) {
        input.timesteps = parse_integer(text, 1, max_timesteps);
    });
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
}

void add_thread_options(Overrides &options) {
    options.start_group("Threads");
    options.add("--endpoints", "N", "Threads of each process that act as ranks (1)",
                [](Input &input, const std::string &text) {
                    input.endpoints = parse_integer(text, 1, max_threads);
                });
    options.add("--team-size", "N", "Threads of each endpoint's loops (HYPRE_EP_TEAM_SIZE, or 1)",
                [](Input &input, const std::string &text) {
                    input.team_size = parse_integer(text, 1, max_threads);
                });
    options.add(
        "--pin", "0|1", "Pin each thread to a core (1)",
        [](Input &input, const std::string &text) { input.pin = parse_integer(text, 0, 1) == 1; });
}

Input defaults(const std::string &file, const Library &library) {
    Input input;
    if (file.empty()) {
        input.grid.blocks.emplace_back();
    } else {
        input = read_ups(file);
    }
    input.reassemble = !library.patched;
    const char *team_size = getenv("HYPRE_EP_TEAM_SIZE");
    if (library.patched && team_size != nullptr && *team_size != '\0') {
        input.team_size = in_context("HYPRE_EP_TEAM_SIZE",
                                     [&] { return parse_integer(team_size, 1, max_threads); });
    }
    return input;
}

void check(const Input &input, const Library &library) {
    input.grid.check();
    if (!library.patched && (input.endpoints > 1 || input.team_size > 1)) {
        throw InputError("--endpoints and --team-size need the patched hypre, but this program is "
                         "linked to stock");
    }
    if (input.device && !library.cuda) {
        throw InputError("--device needs a GPU build, but this program's hypre has no CUDA; "
                         "configure with --with-cuda");
    }
    if (input.gpu_aware_mpi && !input.device) {
        throw InputError("--gpu-aware-mpi needs --device");
    }
    // hypre's red-black smoother overruns an array on SparseMSG's wider coarse stencils.
    if (input.parameters.uses("sparsemsg") && input.parameters.relax_type >= 2) {
        throw InputError("sparsemsg does not work with a red-black relax_type; use 0 or 1");
    }
}

} // namespace

Command read_command(int argc, const char *const *argv, const Library &library) {
    CLI::App app(
        "Solves a model pressure equation with hypre, making the calls that Uintah makes.");
    std::string file;
    std::string json;
    app.add_option("FILE", file, "A Uintah .ups file");
    app.set_version_flag("--version", std::string("hypre-miniapp " HYPRE_EP_VERSION ", with ") +
                                          (library.patched ? "patched" : "stock") + " hypre " +
                                          library.version);
    app.add_option("--json", json,
                   "Write the result as JSON to this file, or with - in place of the table")
        ->type_name("PATH");
    const CLI::Option *dry_run = app.add_flag("--dry-run", "Only resolve the input");
    const CLI::Option *device =
        app.add_flag("--device", "Solve on a GPU, chosen by the process's rank on its node");
    const CLI::Option *gpu_aware_mpi =
        app.add_flag("--gpu-aware-mpi", "Hand MPI device memory; the MPI must support that");
    Overrides options(app);
    add_problem_options(options);
    add_solver_options(options);
    add_thread_options(options);

    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp &) {
        return {{}, app.help()};
    } catch (const CLI::CallForVersion &version) {
        return {{}, std::string(version.what()) + "\n"};
    } catch (const CLI::ParseError &error) {
        throw InputError(std::string(error.what()) + "; see --help");
    }
    if (file.empty() && app.count("--cells") == 0) {
        throw InputError("give a .ups file, or --cells X,Y,Z; see --help");
    }

    Input input = defaults(file, library);
    options.apply(input);
    input.json = json;
    input.dry_run = dry_run->count() > 0;
    input.device = device->count() > 0;
    input.gpu_aware_mpi = gpu_aware_mpi->count() > 0;
    check(input, library);
    return {input, ""};
}

} // namespace miniapp

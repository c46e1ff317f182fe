// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/cli/command_line.hpp"

#include "miniapp/input/capture_input.hpp"
#include "miniapp/input/cli/options.hpp"
#include "miniapp/input/xml/paper_input.hpp"
#include "miniapp/input/xml/ups.hpp"

#include <filesystem>

namespace miniapp {
namespace {

// What decides where the problem comes from, and so is read before the other options.
struct Sources {
    std::string file;
    int level = 0;
    std::string variable;
    std::string matrix;
    std::string rhs;
    std::vector<std::string> include_folders;
    bool names_problem = false;

    bool is_capture() const {
        std::error_code missing;
        return std::filesystem::is_directory(file, missing);
    }
};

Input read_file(const Sources &sources) {
    pugi::xml_document document;
    load_xml(sources.file, sources.include_folders, document);
    const Node root = document.document_element();
    if (std::string(root.name()) == "Uintah_specification") {
        return read_ups(root, sources.level, sources.variable,
                        sources.matrix.empty() && !sources.names_problem);
    }
    if (std::string(root.name()) != "input") {
        fail(root, "a Uintah input starts with <Uintah_specification>, the paper's with <input>");
    }
    if (sources.level != 0 || !sources.variable.empty()) {
        throw InputError("--level and --variable apply only to a .ups file");
    }
    return read_paper_input(root);
}

Input defaults(const Sources &sources, const Library &library) {
    Input input = sources.is_capture()   ? read_capture(sources.file)
                  : sources.file.empty() ? Input()
                                         : read_file(sources);
    input.file = sources.file;
    if (input.is_captured() && !library.patched) {
        replace_what_stock_lacks(input);
    }
    if (!sources.matrix.empty()) {
        input.matrix.prefix = sources.matrix;
        input.rhs.prefix = sources.rhs;
    }
    if (input.grid.blocks.empty() || input.is_printed()) {
        input.grid = {{Block()}};
    }
    if (input.is_printed()) {
        input.problem = input.is_captured() ? "captured" : "printed";
        input.zero_guess = true;
        input.grid.blocks.front().patches_per_rank = 1;
    }
    input.reassemble = !library.patched;
    if (!library.patched && input.endpoints * input.team_size > 1) {
        input.endpoints = input.team_size = 1;
        input.endpoint_shape.reset();
        input.notes.emplace_back("the file's threads need the patched hypre, and are ignored");
    }
    const char *team_size = getenv("HYPRE_EP_TEAM_SIZE");
    if (library.patched && team_size != nullptr && *team_size != '\0') {
        input.team_size = in_context("HYPRE_EP_TEAM_SIZE",
                                     [&] { return parse_integer(team_size, 1, max_threads); });
    }
    const auto read_switch = [&](const char *name, std::string &value, const char *first,
                                 const char *second) {
        const char *text = getenv(name);
        if (library.patched && text != nullptr && *text != '\0') {
            value = in_context(name, [&] { return parse_choice(text, {first, second}); });
        }
    };
    read_switch("HYPRE_EP_CYCLE", input.cycle, "stock", "compact");
    read_switch("HYPRE_EP_PRECISION", input.precision, "double", "single");
    return input;
}

// Red-black sweeps need a 5- or 7-point stencil.
void tune(Input &input) {
    const std::vector<Index> stencil = input.stencil();
    const bool has_corners = std::any_of(stencil.begin(), stencil.end(), [](const Index &step) {
        return std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]) > 1;
    });
    if (input.tuned && input.parameters.uses("pfmg")) {
        input.parameters.relax_type = has_corners ? input.parameters.relax_type : 2;
        input.parameters.skip = 1;
    }
}

void check(const Input &input, const Library &library) {
    if (input.parameters.uses("own")) {
        throw InputError("the application's preconditioner is not one that a capture holds; "
                         "choose one with --preconditioner");
    }
    if (input.parameters.solver == "hybrid" && input.parameters.uses("none")) {
        throw InputError("hybrid needs a preconditioner");
    }
    if (input.parameters.uses("cycred")) {
        throw InputError("cyclic reduction is not replayed; choose a solver with --solver");
    }
    if (!library.patched && input.cycle != "stock") {
        throw InputError(
            "--cycle compact needs the patched hypre, but this program is linked to stock");
    }
    const auto &periodic = input.grid.periodic;
    if (input.problem == "scaled" &&
        (input.symmetric || (periodic[0] && periodic[1] && periodic[2]))) {
        throw InputError("--problem scaled needs --stencil full, and an axis that is not periodic");
    }
    if (!library.patched && (input.endpoints > 1 || (input.team_size > 1 && !library.openmp))) {
        throw InputError("--endpoints and --team-size need the patched hypre, but this program is "
                         "linked to stock");
    }
    if (!library.patched && input.precision != "double") {
        throw InputError(
            "--precision single needs the patched hypre, but this program is linked to stock");
    }
    if (!library.patched && input.timers) {
        throw InputError("--timers needs the patched hypre, but this program is linked to stock");
    }
    if ((input.parameters.solver == "cbcg" || input.parameters.uses("ilu")) && !library.patched) {
        throw InputError(
            "cbcg and ilu need the patched hypre, but this program is linked to stock");
    }
    if (input.device && !library.cuda) {
        throw InputError("--device needs a GPU build, but this program's hypre has no CUDA; "
                         "configure with --with-cuda");
    }
    if (input.gpu_aware_mpi && !input.device) {
        throw InputError("--gpu-aware-mpi needs --device");
    }
    if (input.parameters.uses("sparsemsg") && !library.sparse_msg) {
        throw InputError("hypre " + library.version + " has no sparsemsg");
    }
    // hypre's red-black smoother overruns an array on SparseMSG's wider coarse stencils.
    if (input.parameters.uses("sparsemsg") && input.parameters.relax_type >= 2) {
        throw InputError("sparsemsg does not work with a red-black relax_type; use 0 or 1");
    }
}

void add_sources(CLI::App &app, Sources &sources) {
    CLI::Option *file = app.add_option("FILE", sources.file,
                                       "A .ups file, the paper's input.xml, or a capture's folder");
    const auto set_level = [&sources](const std::string &text) {
        sources.level = in_context("--level", [&] { return parse_integer(text, 0, 1000); });
    };
    app.add_option_function<std::string>("--level", set_level, "The level of FILE to solve (0)")
        ->type_name("N")
        ->needs(file);
    app.add_option("--variable", sources.variable, "Take FILE's <Parameters> for this variable")
        ->type_name("NAME")
        ->needs(file);
    app.add_option("--include-path", sources.include_folders,
                   "Also look here for the files that FILE includes; may repeat")
        ->type_name("DIR")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory.description(""))
        ->needs(file);
    CLI::Option *matrix =
        app.add_option("--matrix", sources.matrix, "Solve what HYPRE_StructMatrixPrint wrote")
            ->type_name("PREFIX");
    CLI::Option *rhs =
        app.add_option("--rhs", sources.rhs, "With what HYPRE_StructVectorPrint wrote")
            ->type_name("PREFIX");
    matrix->needs(rhs);
    rhs->needs(matrix);
}

void relate_options(CLI::App &app) {
    for (const char *name : {"--cells", "--grow", "--periodic", "--problem", "--stencil"}) {
        app.get_option("--matrix")->excludes(name);
    }
    for (const char *name : {"FILE", "--cells", "--matrix", "--dry-run", "--device", "--timers"}) {
        app.get_option("--ping-pong")->excludes(name);
    }
    app.get_option("--processes")->needs("--dry-run");
    app.get_option("--nodes")->needs("--dry-run");
}

} // namespace

Command read_command(int argc, const char *const *argv, const Library &library) {
    CLI::App app("Solves a pressure equation with hypre, making the calls that Uintah makes.");
    app.set_version_flag("--version", std::string("hypre-miniapp " HYPRE_EP_VERSION ", with ") +
                                          (library.patched ? "patched" : "stock") + " hypre " +
                                          library.version);
    Sources sources;
    add_sources(app, sources);
    std::string json;
    app.add_option("--json", json,
                   "Write the result as JSON to this file, or with - in place of the table")
        ->type_name("PATH");
    Overrides options(app);
    add_options(options);
    relate_options(app);

    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp &) {
        return {{}, app.help()};
    } catch (const CLI::CallForVersion &version) {
        return {{}, std::string(version.what()) + "\n"};
    } catch (const CLI::ParseError &error) {
        throw InputError(std::string(error.what()) + "; see --help");
    }
    if (sources.file.empty() && sources.matrix.empty() &&
        app.count("--cells") + app.count("--ping-pong") == 0) {
        throw InputError("give a .ups file, --cells X,Y,Z or --matrix PREFIX; see --help");
    }

    for (const char *name : {"--cells", "--grow", "--periodic", "--problem", "--stencil",
                             "--matrix", "--level", "--variable"}) {
        if (app.count(name) > 0 && sources.is_capture()) {
            throw InputError(std::string(name) + " does not apply to a capture");
        }
    }
    sources.names_problem = app.count("--problem") > 0;
    Input input = defaults(sources, library);
    options.apply(input);
    input.json = json;
    input.writes_matrix_once = input.writes_matrix_once && app.count("--updateCoefFrequency") == 0;
    if (input.converge_to > 0) {
        add_loop_around_cycle(input);
    } else if (input.parameters.is_krylov() || app.count("--tolerance") > 0) {
        input.parameters.is_cycle = false;
        input.solves_per_setup = 1;
    }
    tune(input);
    check(input, library);
    return {input, ""};
}

} // namespace miniapp

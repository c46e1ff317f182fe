// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/capture_input.hpp"

#include "miniapp/input/capture_file.hpp"
#include "miniapp/input/text.hpp"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <regex>
#include <utility>

namespace miniapp {
namespace {

namespace fs = std::filesystem;

std::string find_solve(const std::string &folder) {
    const std::regex solve_name("solve-([0-9]+)(-from-rank-[0-9]+(-endpoint-[0-9]+)?)?");
    std::vector<std::pair<long, std::string>> names; // with their numbers
    std::error_code unreadable;
    for (const auto &entry : fs::directory_iterator(folder, unreadable)) {
        const std::string name = entry.path().filename().string();
        if (name.rfind("rank.", 0) == 0) {
            return folder;
        }
        if (std::smatch parts; std::regex_match(name, parts, solve_name)) {
            names.emplace_back(strtol(parts.str(1).c_str(), nullptr, 10), name);
        }
    }
    if (names.empty()) {
        throw InputError(
            folder + ": " +
            (unreadable ? unreadable.message() : "this folder holds no finished capture"));
    }
    return (fs::path(folder) / std::min_element(names.begin(), names.end())->second).string();
}

// Returns false for a setting that <Parameters> has no tag for.
bool take_as_parameter(const capture::Setting &setting, Parameters &parameters) {
    using P = Parameters;
    const bool inner = setting.of_preconditioner != 0;
    const std::string name = text_of(setting.name);
    const std::map<std::string, int P::*> counts{
        {"MaxIter", inner ? &P::precond_maxiters : &P::maxiterations},
        {"NumPreRelax", &P::npre},
        {"NumPostRelax", &P::npost},
        {"RelaxType", &P::relax_type},
        {"SkipRelax", &P::skip},
        {"NumSteps", &P::steps},
        {"Jump", &P::jump}};
    const int whole = static_cast<int>(std::clamp(setting.value, 0.0, 2e9));
    if (name == "Tol") {
        (inner ? parameters.precond_tolerance : parameters.tolerance) = setting.value;
    } else if (name == "Logging" && !inner) {
        parameters.logging = setting.value > 0 ? 1 : 0;
    } else if (const auto count = counts.find(name); count != counts.end()) {
        parameters.*count->second = whole;
    } else if (name == "TileX" || name == "TileY" || name == "TileZ") {
        parameters.tile = parameters.tile.value_or(Index{1, 1, 1});
        (*parameters.tile)[name.back() - 'X'] = whole;
    } else {
        return false;
    }
    return true;
}

// One cycle, a tolerance that none can meet, or a few cycles from zero that did not meet it.
bool is_preconditioners_use(const Input &input) {
    constexpr int few = 10;
    const Parameters &parameters = input.parameters;
    return !parameters.is_krylov() &&
           (parameters.maxiterations == 1 || parameters.tolerance < 1e-20 ||
            (parameters.maxiterations <= few && parameters.has_captured("ZeroGuess", true) &&
             input.captured_iterations == parameters.maxiterations));
}

// An earlier release, or a job that was killed, leaves no counts.
int read_solves_per_setup(const std::string &folder) {
    constexpr double most = 1000;
    const std::string path = folder + "/" + capture::counts_file;
    std::ifstream file(path);
    if (!file) {
        return 1;
    }
    std::string names[2];
    long long solves = 0;
    long long set_ups = 0;
    if (!(file >> names[0] >> solves >> names[1] >> set_ups) || names[0] != "solves" ||
        names[1] != "setups") {
        throw InputError(path +
                         ": it is damaged: it must read 'solves N setups N'; mend or delete it");
    }
    return static_cast<int>(std::lround(std::clamp(
        static_cast<double>(solves) / static_cast<double>(std::max(set_ups, 1LL)), 1.0, most)));
}

} // namespace

Input read_capture(const std::string &folder) {
    Input input;
    input.capture_folder = find_solve(folder);
    CaptureFile first(input.capture_folder, 0);
    const capture::System &system = first.header.system;
    Parameters &parameters = input.parameters;
    parameters.solver = text_of(system.solver);
    if (parameters.is_krylov()) {
        parameters.preconditioner = text_of(system.preconditioner);
    }
    for (const capture::Setting &setting : first.settings) {
        if (!take_as_parameter(setting, parameters)) {
            const bool inner = setting.of_preconditioner != 0;
            (inner ? parameters.captured_preconditioners[parameters.preconditioner]
                   : parameters.captured_solvers[parameters.solver])[text_of(setting.name)] =
                setting.value;
        }
    }
    input.matrix.prefix = input.rhs.prefix = input.capture_folder + "/rank";
    std::copy_n(system.periods, 3, input.captured_periods.begin());
    input.dimensions = system.dimensions == 3 ? 3 : 2;
    input.symmetric = system.is_symmetric != 0;
    input.printed_stencil = first.stencil;
    input.captured_guess = true;
    input.captured_iterations = first.read_iterations();
    input.timesteps = 1;
    parameters.is_cycle = is_preconditioners_use(input);
    if (parameters.is_cycle) {
        input.solves_per_setup = read_solves_per_setup(input.capture_folder);
    }
    input.notes.push_back("the application took " + std::to_string(*input.captured_iterations) +
                          " iterations, with " + std::to_string(system.ranks) + " rank" +
                          (system.ranks == 1 ? "" : "s"));
    input.captured_constants = system.is_constant != 0;
    if (input.captured_constants) {
        input.notes.emplace_back("its constant coefficients are replayed as variable ones, so "
                                 "multigrid may take other iterates");
    }
    return input;
}

void replace_what_stock_lacks(Input &input) {
    Parameters &parameters = input.parameters;
    if (parameters.solver == "cbcg") {
        parameters.solver = "cg";
        parameters.captured_solvers["cg"] = parameters.captured_solvers["cbcg"];
        input.notes.emplace_back("stock has no CBCG, so it runs PCG");
    }
    if (parameters.uses("ilu")) {
        constexpr int more_iterations = 10;
        parameters.preconditioner = "diagonal";
        parameters.maxiterations = std::min(parameters.maxiterations, 1'000'000) * more_iterations;
        input.notes.emplace_back("stock has no block ILU, so it scales by the diagonal");
    }
}

void add_loop_around_cycle(Input &input) {
    Parameters &parameters = input.parameters;
    if (!parameters.is_cycle || parameters.is_krylov()) {
        throw InputError("--converge-to needs a capture of a cycle that the application calls from "
                         "a loop of its own");
    }
    parameters.preconditioner = std::exchange(parameters.solver, "flexgmres");
    parameters.captured_preconditioners = std::exchange(parameters.captured_solvers, {});
    parameters.captured_preconditioners[parameters.preconditioner]["ZeroGuess"] = 1;
    parameters.precond_tolerance = std::exchange(parameters.tolerance, input.converge_to);
    parameters.precond_maxiters = std::exchange(parameters.maxiterations, 500);
    parameters.is_cycle = false;
    parameters.has_own_loop = true;
    input.captured_guess = false;
}

} // namespace miniapp

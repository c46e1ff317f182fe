// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/output.hpp"

#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

namespace miniapp {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

std::vector<std::string> notes_of(const Report &report) {
    std::vector<std::string> notes = report.input.notes;
    if (!report.input.file.empty()) {
        notes.push_back("a .ups file holds no matrix, so this is the model equation '" +
                        report.input.problem + "' on its grid");
    }
    if (Model(report.input).singular()) {
        notes.emplace_back("the system is singular, so the right-hand side is made to sum to zero");
    }
    if (report.result != nullptr && report.result->reassembled) {
        notes.emplace_back("the rewritten matrix was assembled again; Uintah skips that, and stock "
                           "hypre is then wrong");
    }
    if (report.result != nullptr && report.result->steps.empty()) {
        notes.emplace_back("with this solveFrequency, no step solves");
    }
    return notes;
}

// The worst of the steps' iterations and residuals, and the sums of their times.
Step overall(const Result &result) {
    Step all;
    for (const Step &step : result.steps) {
        all.iterations = std::max(all.iterations, step.iterations);
        all.setup_seconds += step.setup_seconds;
        all.solve_seconds += step.solve_seconds;
        if (!(step.verdict.true_residual <= all.verdict.true_residual)) {
            all.verdict = step.verdict;
            all.reported_residual = step.reported_residual;
        }
    }
    return all;
}

Json input_as_json(const Report &report) {
    const Input &input = report.input;
    const Parameters &parameters = input.parameters;
    const Box bounds = input.grid.bounds();
    return {{"format_version", format_version},
            {"version", HYPRE_EP_VERSION},
            {"hypre_version", report.library.version},
            {"patched", report.library.patched},
            {"file", input.file.empty() ? Json() : Json(input.file)},
            {"cells", input.grid.cells()},
            {"patches", input.grid.patch_count()},
            {"boxes", input.grid.blocks.size()},
            {"extent", {bounds.size(0), bounds.size(1), bounds.size(2)}},
            {"periodic", input.grid.periodic},
            {"problem", input.problem},
            {"singular", Model(input).singular()},
            {"stencil", input.symmetric ? "symmetric" : "full"},
            {"guess", input.zero_guess ? "zero" : "previous"},
            {"timesteps", input.timesteps},
            {"solver", parameters.solver},
            {"preconditioner", parameters.preconditioner},
            {"tolerance", parameters.tolerance},
            {"maxiterations", parameters.maxiterations},
            {"precond_tolerance", parameters.precond_tolerance},
            {"precond_maxiters", parameters.precond_maxiters},
            {"npre", parameters.npre},
            {"npost", parameters.npost},
            {"relax_type", parameters.relax_type},
            {"skip", parameters.skip},
            {"jump", parameters.jump},
            {"logging", parameters.logging},
            {"setupFrequency", parameters.setup_frequency},
            {"updateCoefFrequency", parameters.update_coef_frequency},
            {"solveFrequency", parameters.solve_frequency},
            {"processes", report.processes},
            {"endpoints", input.endpoints},
            {"team_size", input.team_size},
            {"device", input.device},
            {"gpu_aware_mpi", input.gpu_aware_mpi},
            {"notes", notes_of(report)}};
}

Json measures_as_json(const Step &step) {
    return {{"iterations", step.iterations},
            {"reported_residual", step.reported_residual},
            {"true_residual", step.verdict.true_residual},
            {"setup_seconds", step.setup_seconds},
            {"solve_seconds", step.solve_seconds}};
}

void write_input(std::ostream &out, const Report &report) {
    const Input &input = report.input;
    const Parameters &parameters = input.parameters;
    const Box bounds = input.grid.bounds();
    out << "hypre    " << report.library.version
        << (report.library.patched ? ", patched by hypre-ep " HYPRE_EP_VERSION : ", stock") << '\n';
    if (!input.file.empty()) {
        out << "file     " << input.file << '\n';
    }
    out << "grid     " << input.grid.cells() << " cells in " << input.grid.patch_count()
        << " patches, spanning " << bounds.size(0) << " x " << bounds.size(1) << " x "
        << bounds.size(2);
    for (int axis = 0, periodic = 0; axis < 3; ++axis) {
        if (input.grid.periodic[axis]) {
            out << (periodic++ == 0 ? ", periodic in " : "") << "xyz"[axis];
        }
    }
    out << "\nproblem  model equation '" << input.problem << "', "
        << (input.symmetric ? "symmetric" : "full") << " stencil, " << input.timesteps
        << " timesteps\n";
    out << "solver   " << parameters.solver
        << (parameters.is_krylov() ? " with " + parameters.preconditioner : "") << ", tolerance "
        << parameters.tolerance << ", relax_type " << parameters.relax_type << ", skip "
        << parameters.skip << ", setupFrequency " << parameters.setup_frequency << '\n';
    out << "layout   " << report.processes << " x " << input.endpoints << " x " << input.team_size
        << " (processes x endpoints x team)\n";
    if (input.device) {
        out << "device   GPU, with messages "
            << (input.gpu_aware_mpi ? "sent from its memory" : "staged through the host") << '\n';
    }
    for (const std::string &note : notes_of(report)) {
        out << "note     " << note << '\n';
    }
}

void write_row(std::ostream &out, const std::string &label, const Step &step) {
    out << std::setw(5) << label << std::setw(12) << step.iterations << std::scientific
        << std::setprecision(2) << std::setw(15) << step.verdict.true_residual << std::fixed
        << std::setprecision(4) << std::setw(12) << step.setup_seconds << std::setw(12)
        << step.solve_seconds << '\n';
}

} // namespace

std::string as_json(const Report &report) {
    Json json = input_as_json(report);
    if (const Result *result = report.result) {
        json.update(measures_as_json(overall(*result)));
        json["correct"] = result->correct();
        json["reassembled"] = result->reassembled;
        json["peak_megabytes"] = result->peak_megabytes;
        json["thread_cpus"] = result->thread_cpus;
        json["steps"] = Json::array();
        for (const Step &step : result->steps) {
            Json entry{{"step", step.number},
                       {"rebuilt", step.rebuilt},
                       {"matrix_written", step.matrix_written}};
            entry.update(measures_as_json(step));
            entry["solution_norm"] = step.verdict.solution_norm;
            json["steps"].push_back(entry);
        }
    }
    // A file's name need not be UTF-8.
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_table(const Report &report) {
    std::ostringstream out;
    write_input(out, report);
    if (report.result != nullptr && !report.result->steps.empty()) {
        out << "\n step  iterations  true residual  set-up (s)   solve (s)\n";
        for (const Step &step : report.result->steps) {
            write_row(out, std::to_string(step.number), step);
        }
        write_row(out, "all", overall(*report.result));
    }
    return out.str();
}

} // namespace miniapp

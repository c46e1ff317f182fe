// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/report/output.hpp"

#include "miniapp/report/machine.hpp"

#include <nlohmann/json.hpp>

namespace miniapp {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

Json text_or_null(const std::string &text) {
    return text.empty() ? Json() : Json(text);
}

Json program_as_json(const Library &library) {
    return {{"format_version", format_version}, {"version", HYPRE_EP_VERSION},
            {"hypre_version", library.version}, {"patched", library.patched},
            {"openmp", library.openmp},         {"flags", text_or_null(library.flags)},
            {"compiler", __VERSION__},          {"mpi", mpi_name()},
            {"processor", processor_name()}};
}

// A file's name need not be UTF-8.
std::string text_of(const Json &json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json input_as_json(const Report &report) {
    const Input &input = report.input;
    const Parameters &parameters = input.parameters;
    const Box bounds = input.grid.bounds();
    return {{"file", text_or_null(input.file)},
            {"level", input.level},
            {"matrix", text_or_null(input.is_captured() ? "" : input.matrix.prefix)},
            {"rhs", text_or_null(input.is_captured() ? "" : input.rhs.prefix)},
            {"capture", text_or_null(input.capture_folder)},
            {"captured_iterations",
             input.captured_iterations ? Json(*input.captured_iterations) : Json()},
            {"single_cycles", parameters.is_cycle},
            {"solves_per_setup", input.solves_per_setup},
            {"like_uintah", input.may_be_uintahs()},
            {"cells", input.grid.cells()},
            {"patches", input.grid.patch_count()},
            {"boxes", input.grid.blocks.size()},
            {"extent", {bounds.size(0), bounds.size(1), bounds.size(2)}},
            {"periodic", input.grid.periodic},
            {"problem", input.problem},
            {"not_modelled", input.physics.not_modelled},
            {"singular", report.singular()},
            {"stencil", input.symmetric ? "symmetric" : "full"},
            {"guess", input.captured_guess ? "captured"
                      : input.zero_guess   ? "zero"
                                           : "previous"},
            {"timesteps", input.timesteps},
            {"solver", parameters.solver},
            {"preconditioner", parameters.preconditioner},
            {"tolerance", parameters.tolerance},
            {"preconditioned_norm", parameters.uses_preconditioned_norm()},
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
            {"cbcg_steps", parameters.steps},
            {"tile", parameters.tile ? Json(*parameters.tile) : Json()},
            {"cycle", input.cycle},
            {"precision", input.precision},
            {"assignment", input.assignment},
            {"nodes", input.planned_nodes},
            {"processes", input.planned_processes},
            {"endpoints", input.endpoints},
            {"team_size", input.team_size},
            {"device", input.device},
            {"gpu_aware_mpi", input.gpu_aware_mpi},
            {"notes", report.notes()}};
}

Json measures_as_json(const Step &step) {
    return {{"iterations", step.iterations},
            {"reported_residual", step.reported_residual},
            {"true_residual", step.verification.true_residual},
            {"setup_seconds", step.setup_seconds},
            {"write_seconds", step.write_seconds},
            {"solve_seconds", step.solve_seconds},
            {"read_seconds", step.read_seconds},
            {"waiting_seconds", step.waiting_seconds}};
}

Json result_as_json(const Input &input, const Result &result) {
    Json json = measures_as_json(result.overall());
    json["step_seconds"] = result.step_seconds(input.parameters);
    if (input.parameters.has_own_loop) {
        json["cycle_seconds"] = result.overall().cycle_seconds;
    }
    json["solid_cells"] = result.solid_cells;
    json["singular_parts"] = result.singular_parts;
    json["figure_of_merit"] = result.figure_of_merit(input.grid.cells());
    json["correct"] = result.correct();
    json["reassembled"] = result.reassembled;
    json["peak_megabytes"] = result.peak_megabytes;
    json["thread_cpus"] = result.thread_cpus;
    for (const Host &host : result.hosts) {
        json["hosts"].push_back({{"name", host.name}, {"ranks", host.ranks}});
    }
    json["steps"] = Json::array();
    for (const Step &step : result.steps) {
        Json entry{{"step", step.number},
                   {"rebuilt", step.rebuilt},
                   {"matrix_written", step.matrix_written}};
        entry.update(measures_as_json(step));
        entry["solution_norm"] = step.verification.solution_norm;
        json["steps"].push_back(entry);
    }
    if (input.timers) {
        json["timers"] = Json::array();
    }
    for (const Timing &timing : result.timings) {
        json["timers"].push_back({{"level", timing.level < 0 ? Json() : Json(timing.level)},
                                  {"operation", timing.operation},
                                  {"seconds", timing.seconds}});
    }
    return json;
}

Json exchange_as_json(const ExchangeTraffic &exchange) {
    const auto of = [](const Traffic &traffic) {
        return Json{{"messages", traffic.messages}, {"bytes", traffic.bytes}};
    };
    return {{"between_ranks", of(exchange.between_ranks)},
            {"between_processes", of(exchange.between_processes)},
            {"between_nodes", of(exchange.between_nodes)},
            {"busiest_process", exchange.busiest_process}};
}

Json prediction_as_json(const Prediction &prediction) {
    return {{"most_cells", prediction.most_cells},
            {"imbalance", prediction.imbalance},
            {"idle_ranks", prediction.idle_ranks},
            {"faces", exchange_as_json(prediction.faces)},
            {"all_neighbours", exchange_as_json(prediction.all_neighbours)},
            {"paper_messages", prediction.paper_messages}};
}

} // namespace

std::string as_json(const Report &report) {
    Json json = program_as_json(report.library);
    json.update(input_as_json(report));
    if (report.result) {
        json.update(result_as_json(report.input, *report.result));
    }
    if (report.prediction) {
        json["prediction"] = prediction_as_json(*report.prediction);
    }
    return text_of(json);
}

std::string as_json(const Library &library, const LinkTest &test) {
    Json json = program_as_json(library);
    json.update(
        {{"nodes", test.nodes}, {"processes", test.processes}, {"endpoints", test.endpoints}});
    for (const LinkSeries &series : test.series) {
        Json entry{{"message_bytes", series.message_bytes},
                   {"saturating_flows", series.saturating_flows()}};
        for (const LinkPoint &point : series.points) {
            entry["points"].push_back({{"flows", point.flows},
                                       {"round_trip_seconds", point.round_trip_seconds},
                                       {"bytes_per_second", series.bytes_per_second(point)}});
        }
        json["ping_pong"].push_back(entry);
    }
    return text_of(json);
}

} // namespace miniapp

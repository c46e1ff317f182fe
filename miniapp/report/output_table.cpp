// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/report/output.hpp"

#include <iomanip>
#include <map>
#include <sstream>

namespace miniapp {
namespace {

void write_library(std::ostream &out, const Library &library) {
    out << "hypre    " << library.version
        << (library.patched ? ", patched by hypre-ep " HYPRE_EP_VERSION : ", stock")
        << (library.openmp ? " with OpenMP" : "") << '\n';
}

void write_hosts(std::ostream &out, const std::vector<Host> &hosts) {
    constexpr size_t shown = 4;
    for (size_t node = 0; node < std::min(shown, hosts.size()); ++node) {
        out << (node == 0 ? "hosts    " : ", ") << hosts[node].ranks.size() << " on "
            << hosts[node].name;
    }
    out << (hosts.size() > shown ? ", and more that --json lists\n" : "\n");
}

void write_input(std::ostream &out, const Report &report) {
    const Input &input = report.input;
    const Parameters &parameters = input.parameters;
    const Box bounds = input.grid.bounds();
    write_library(out, report.library);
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
    out << "\nproblem  "
        << (input.is_captured()  ? "captured in " + input.capture_folder
            : input.is_printed() ? "matrix " + input.matrix.prefix + ", rhs " + input.rhs.prefix
                                 : "model equation '" + input.problem + "'")
        << ", " << (input.symmetric ? "symmetric" : "full") << " stencil, " << input.timesteps
        << " timesteps\n";
    out << "solver   " << parameters.solver
        << (parameters.is_krylov() ? " with " + parameters.preconditioner : "") << ", tolerance "
        << parameters.tolerance << ", relax_type " << parameters.relax_type << ", skip "
        << parameters.skip << ", setupFrequency " << parameters.setup_frequency
        << (input.cycle == "compact" ? ", compact cycle" : "")
        << (input.precision == "single" ? ", precision single" : "") << '\n';
    out << "layout   " << input.planned_processes << " x " << input.endpoints << " x "
        << input.team_size << " (processes x endpoints x team) on " << input.planned_nodes
        << (input.planned_nodes == 1 ? " node, " : " nodes, ") << "patches "
        << (input.assignment == "sequential"     ? "in sequence"
            : input.assignment == "checkerboard" ? "as a checkerboard"
                                                 : "in blocks")
        << '\n';
    if (report.result && report.result->hosts.size() > 1) {
        write_hosts(out, report.result->hosts);
    }
    if (input.device) {
        out << "device   GPU, with messages "
            << (input.gpu_aware_mpi ? "sent from its memory" : "staged through the host") << '\n';
    }
    for (const std::string &note : report.notes()) {
        out << "note     " << note << '\n';
    }
}

void write_row(std::ostream &out, const std::string &label, const Step &step) {
    out << std::setw(5) << label << std::setw(12) << step.iterations << std::scientific
        << std::setprecision(2) << std::setw(15) << step.verification.true_residual << std::fixed
        << std::setprecision(4) << std::setw(12) << step.setup_seconds << std::setw(12)
        << step.solve_seconds << std::setw(13) << step.waiting_seconds << std::setw(11)
        << step.write_seconds << std::setw(10) << step.read_seconds << '\n';
}

// Levels go down the page. What lies outside the cycle follows as a list.
void write_timings(std::ostream &out, const Result &result) {
    std::vector<std::string> operations;
    std::map<int, std::map<std::string, double>> seconds;
    double rest = result.overall().solve_seconds;
    for (const Timing &timing : result.timings) {
        if (timing.level >= 0 &&
            std::count(operations.begin(), operations.end(), timing.operation) == 0) {
            operations.push_back(timing.operation);
        }
        seconds[timing.level][timing.operation] = timing.seconds;
        rest -= timing.seconds;
    }
    std::map<std::string, double> outside = seconds[-1];
    seconds.erase(-1);
    outside["The rest"] = rest;

    const auto cell = [&](const std::string &operation) -> std::ostream & {
        return out << std::setw(std::max(10, static_cast<int>(operation.size()) + 2));
    };
    out << "\nThe first rank's milliseconds in all solves\n" << std::setprecision(2);
    if (!seconds.empty()) {
        out << "level";
        for (const std::string &operation : operations) {
            cell(operation) << operation;
        }
        out << "     Total\n";
    }
    for (auto &[level, row] : seconds) {
        out << std::setw(5) << level;
        double total = 0;
        for (const std::string &operation : operations) {
            cell(operation) << 1e3 * row[operation];
            total += row[operation];
        }
        out << std::setw(10) << 1e3 * total << '\n';
    }
    for (const auto &[operation, time] : outside) {
        out << std::left << std::setw(20) << operation << std::right << std::setw(10) << 1e3 * time
            << '\n';
    }
}

void write_result(std::ostream &out, const Input &input, const Result &result) {
    out << "\n step  iterations  true residual  set-up (s)   solve (s)  waiting (s)  write (s)  "
           "read (s)\n";
    for (const Step &step : result.steps) {
        if (step.number % input.output_interval == 0 || &step == &result.steps.back()) {
            write_row(out, std::to_string(step.number), step);
        }
    }
    write_row(out, "all", result.overall());
    if (result.correct()) {
        out << "\nA whole step takes " << result.step_seconds(input.parameters)
            << " s in a long run with setupFrequency " << input.parameters.setup_frequency << ".\n";
    }
    if (input.timers) {
        write_timings(out, result);
    }
    if (result.correct()) {
        out << "\nFOM " << std::scientific << std::setprecision(6)
            << result.figure_of_merit(input.grid.cells()) << " cells/s\n";
    }
}

void write_prediction(std::ostream &out, const Prediction &prediction) {
    const auto row = [&](const char *label, const auto &...values) {
        out << std::left << std::setw(20) << label << std::right;
        ((out << std::setw(15) << values), ...) << '\n';
    };
    const auto traffic = [&](const char *label, Traffic ExchangeTraffic::*kind) {
        const Traffic &faces = prediction.faces.*kind;
        const Traffic &all = prediction.all_neighbours.*kind;
        row(label, faces.messages, faces.bytes, all.messages, all.bytes);
    };
    out << "\nload     at most " << prediction.most_cells << " cells on a rank, " << std::fixed
        << std::setprecision(3) << prediction.imbalance << " times the mean; "
        << prediction.idle_ranks << " ranks idle\n\n";
    row("One halo exchange", "6 neighbours", "", "26 neighbours");
    row("", "messages", "bytes", "messages", "bytes");
    traffic("between ranks", &ExchangeTraffic::between_ranks);
    traffic("between processes", &ExchangeTraffic::between_processes);
    traffic("between nodes", &ExchangeTraffic::between_nodes);
    out << "\nSends and receives of the busiest process\n";
    row("counted", prediction.faces.busiest_process, "", prediction.all_neighbours.busiest_process);
    row("the paper's estimate", "", "", prediction.paper_messages);
}

} // namespace

std::string as_table(const Report &report) {
    std::ostringstream out;
    write_input(out, report);
    if (report.result && !report.result->steps.empty()) {
        write_result(out, report.input, *report.result);
    }
    if (report.prediction) {
        write_prediction(out, *report.prediction);
    }
    return out.str();
}

std::string as_table(const Library &library, const LinkTest &test) {
    std::ostringstream out;
    write_library(out, library);
    out << "layout   " << test.processes << " x " << test.endpoints << " (processes x endpoints)\n";
    if (test.nodes == 1) {
        out << "note     all processes are on one node, so this measures its memory, not a link\n";
    }
    for (const LinkSeries &series : test.series) {
        out << '\n'
            << series.message_bytes << "-byte messages\n"
            << "flows  round trip (us)  MB/s of all flows\n";
        for (const LinkPoint &point : series.points) {
            out << std::setw(5) << point.flows << std::fixed << std::setprecision(2)
                << std::setw(17) << 1e6 * point.round_trip_seconds << std::setw(19)
                << 1e-6 * series.bytes_per_second(point) << '\n';
        }
        const int flows = series.saturating_flows();
        out << (flows < series.points.back().flows ? "saturated by " : "still rising at ") << flows
            << (flows == 1 ? " flow" : " flows")
            << (flows < series.points.back().flows ? "\n" : "; try more\n");
    }
    return out.str();
}

} // namespace miniapp

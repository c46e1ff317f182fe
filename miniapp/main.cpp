// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/cli/command_line.hpp"
#include "miniapp/input/text.hpp"
#include "miniapp/problem/capacity.hpp"
#include "miniapp/report/output.hpp"
#include "miniapp/report/result_file.hpp"
#include "miniapp/run/gpu.hpp"
#include "miniapp/run/job_input.hpp"
#include "miniapp/run/library.hpp"
#include "miniapp/run/simulation.hpp"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <sstream>

namespace miniapp {
namespace {

enum ExitStatus { success = 0, failure = 1, bad_input = 2 };

// An exception would run destructors that wait for the other processes. The launcher ends those.
[[noreturn]] void stop_without_memory() {
    fputs("hypre-miniapp: error: out of memory; use fewer cells, or more processes\n", stderr);
    std::_Exit(failure);
}

// Asking for more than is needed would slow the baseline.
int thread_level(const Input &input) {
    return input.endpoints > 1   ? MPI_THREAD_MULTIPLE
           : input.team_size > 1 ? MPI_THREAD_FUNNELED
                                 : MPI_THREAD_SINGLE;
}

bool wants_json_file(const Input &input) {
    return !input.json.empty() && input.json != "-";
}

void print(const std::string &text) {
    if (fputs(text.c_str(), stdout) < 0 || fflush(stdout) != 0) {
        throw InputError("cannot write to the standard output");
    }
}

// Returns whether it was written.
template <class... Content>
bool write_outputs(const World &world, const Input &input, const Content &...content) {
    return !world.print_once("error", error_of([&] {
                                 if (world.rank != 0) {
                                     return;
                                 }
                                 if (wants_json_file(input)) {
                                     write_whole(input.json, as_json(content...));
                                 }
                                 print(input.json == "-" ? as_json(content...)
                                                         : as_table(content...));
                             }));
}

std::string wrong_answer_message(const Input &input, const Result &result) {
    if (result.correct()) {
        return "";
    }
    const Step &step = result.steps.back();
    std::ostringstream text;
    text << "wrong answer at step " << step.number << ": after " << step.iterations
         << " iterations the true residual is " << step.verification.true_residual << ", but ";
    if (input.parameters.has_fixed_count()) {
        text << "hypre reported " << step.reported_residual;
    } else {
        text << "the tolerance is " << input.parameters.tolerance;
        if (step.iterations >= input.parameters.maxiterations) {
            text << "; the solver did not converge within maxiterations";
        }
    }
    return text.str();
}

bool measure(const World &world, const Input &input) {
    const Library library = linked_library();
    if (!input.ping_pong) {
        check_capacity(world, input, library);
    }
    if (input.device) {
        world.check_on_all([&] { select_gpu(world.rank_on_node); });
    }
    const Pinning pinning(input.endpoints * input.team_size, input.pin);
    world.print_once("warning", pinning.warning());
    if (input.ping_pong) {
        return write_outputs(world, input, library, ping_pong(world, input, pinning));
    }
    const Result result = simulate(world, input, pinning);
    const bool written = write_outputs(world, input, Report{input, library, result, {}});
    return !world.print_once("error", wrong_answer_message(input, result)) && written;
}

bool run(const World &world, Command command) {
    Input &input = command.input;
    if (!command.reply.empty()) {
        return !world.print_once("error",
                                 error_of([&] { print(world.rank == 0 ? command.reply : ""); }));
    }
    fit_to_job(world, input);
    world.check_on_all([&] {
        if (world.rank == 0 && wants_json_file(input)) {
            check_writable(input.json);
        }
        if (!input.print_folder.empty() && !input.dry_run) {
            std::error_code shown_below;
            std::filesystem::create_directories(input.print_folder, shown_below);
            if (world.rank == 0) {
                check_writable(input.print_folder + "/A.00000");
            }
        }
    });
    if (!input.dry_run) {
        return measure(world, input);
    }
    return write_outputs(
        world, input,
        Report{input, linked_library(), {}, world.rank == 0 ? predict(input) : Prediction()});
}

} // namespace
} // namespace miniapp

int main(int argc, char **argv) {
    using namespace miniapp;
    std::set_new_handler(stop_without_memory);

    // The input decides the thread level, so it is read before MPI starts.
    Command command;
    const std::string error =
        error_of([&] { command = read_command(argc, argv, linked_library()); });
    int provided = 0;
    MPI_Init_thread(&argc, &argv, thread_level(command.input), &provided);
    const World world;

    int status = failure;
    try {
        status = world.print_once("error", error) ? bad_input
                 : run(world, command)            ? success
                                                  : failure;
    } catch (const ReportedInputError &) {
        status = bad_input;
    } catch (const HypreError &everywhere) {
        world.print_once("error", everywhere.what());
    } catch (const std::exception &here) {
        fprintf(stderr, "hypre-miniapp: error: %s\n", here.what());
        MPI_Abort(MPI_COMM_WORLD, failure);
    }
    MPI_Finalize();
    return status;
}

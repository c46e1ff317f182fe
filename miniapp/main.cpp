// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/capacity.hpp"
#include "miniapp/command_line.hpp"
#include "miniapp/gpu.hpp"
#include "miniapp/job_input.hpp"
#include "miniapp/library.hpp"
#include "miniapp/out_of_memory.hpp"
#include "miniapp/output.hpp"
#include "miniapp/result_file.hpp"
#include "miniapp/simulation.hpp"
#include "miniapp/text.hpp"

#include <cstdio>
#include <sstream>

namespace miniapp {
namespace {

enum ExitStatus { success = 0, failure = 1, bad_input = 2 };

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
bool publish(const World &world, const Input &input, const Content &...content) {
    return !world.say_once("error", error_of([&] {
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

std::string complaint(const Input &input, const Result &result) {
    if (result.correct()) {
        return "";
    }
    const Step &step = result.steps.back();
    std::ostringstream text;
    text << "wrong answer at step " << step.number << ": after " << step.iterations
         << " iterations the true residual is " << step.verdict.true_residual << ", but ";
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
        world.together([&] { select_gpu(world.rank_on_node); });
    }
    const Pinning pinning(input.endpoints * input.team_size, input.pin);
    world.say_once("warning", pinning.warning());
    if (input.ping_pong) {
        return publish(world, input, library, ping_pong(world, input, pinning));
    }
    const Result result = simulate(world, input, pinning);
    const bool written = publish(world, input, Report{input, library, result, {}});
    return !world.say_once("error", complaint(input, result)) && written;
}

bool run(const World &world, Command command) {
    Input &input = command.input;
    if (!command.reply.empty()) {
        return !world.say_once("error",
                               error_of([&] { print(world.rank == 0 ? command.reply : ""); }));
    }
    fit_to_job(world, input);
    world.together([&] {
        if (world.rank == 0 && wants_json_file(input)) {
            check_writable(input.json);
        }
    });
    if (!input.dry_run) {
        return measure(world, input);
    }
    return publish(
        world, input,
        Report{input, linked_library(), {}, world.rank == 0 ? predict(input) : Prediction()});
}

} // namespace
} // namespace miniapp

int main(int argc, char **argv) {
    using namespace miniapp;
    watch_own_memory();

    // The input decides the thread level, so it is read before MPI starts.
    Command command;
    const std::string error =
        error_of([&] { command = read_command(argc, argv, linked_library()); });
    int provided = 0;
    MPI_Init_thread(&argc, &argv, thread_level(command.input), &provided);
    const World world;
    watch_hypre_memory(world.rank);

    int status = failure;
    try {
        status = world.say_once("error", error) ? bad_input
                 : run(world, command)          ? success
                                                : failure;
    } catch (const Refused &) {
        status = bad_input;
    } catch (const HypreError &everywhere) {
        world.say_once("error", everywhere.what());
    } catch (const std::exception &here) {
        fprintf(stderr, "hypre-miniapp: error: %s\n", here.what());
        MPI_Abort(MPI_COMM_WORLD, failure);
    }
    MPI_Finalize();
    return status;
}

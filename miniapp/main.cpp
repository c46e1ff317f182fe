// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/capacity.hpp"
#include "miniapp/command_line.hpp"
#include "miniapp/gpu.hpp"
#include "miniapp/library.hpp"
#include "miniapp/output.hpp"
#include "miniapp/result_file.hpp"
#include "miniapp/simulation.hpp"
#include "miniapp/text.hpp"

#include <climits>
#include <cstdio>
#include <optional>
#include <sstream>

namespace miniapp {
namespace {

enum ExitStatus { success = 0, failure = 1, bad_input = 2 };

struct World {
    int rank = 0;
    int size = 1;

    int rank_on_node() const {
        MPI_Comm node = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
        int local = 0;
        MPI_Comm_rank(node, &local);
        MPI_Comm_free(&node);
        return local;
    }

    // The first process that has a message prints it. Returns whether any had one.
    bool say_once(const char *kind, const std::string &message) const {
        int first = message.empty() ? INT_MAX : rank;
        MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
        if (first == rank) {
            fprintf(stderr, "hypre-miniapp: %s: %s\n", kind, message.c_str());
        }
        return first != INT_MAX;
    }
};

template <class Action>
std::string error_of(const Action &action) {
    try {
        action();
        return "";
    } catch (const InputError &error) {
        return error.what();
    }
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

void publish(const Report &report) {
    if (wants_json_file(report.input)) {
        write_whole(report.input.json, as_json(report));
    }
    print(report.input.json == "-" ? as_json(report) : as_table(report));
}

std::string complaint(const Input &input, const Result &result) {
    if (result.correct()) {
        return "";
    }
    const Step &step = result.steps.back();
    std::ostringstream text;
    text << "wrong answer at step " << step.number << ": after " << step.iterations
         << " iterations the true residual is " << step.verdict.true_residual
         << ", but the tolerance is " << input.parameters.tolerance;
    if (step.iterations >= input.parameters.maxiterations) {
        text << "; the solver did not converge within maxiterations";
    }
    return text.str();
}

ExitStatus run(const World &world, const Command &command, std::string error) {
    const Input &input = command.input;
    if (!command.reply.empty()) {
        return world.say_once("error",
                              error_of([&] { print(world.rank == 0 ? command.reply : ""); }))
                   ? failure
                   : success;
    }
    if (error.empty()) {
        error = error_of([&] {
            if (!input.dry_run) {
                check_capacity(input, linked_library(), world.size);
            }
            if (world.rank == 0 && wants_json_file(input)) {
                check_writable(input.json);
            }
        });
    }
    if (world.say_once("error", error)) {
        return bad_input;
    }

    if (input.device && !input.dry_run &&
        world.say_once("error", error_of([&] { select_gpu(world.rank_on_node()); }))) {
        return bad_input;
    }

    std::optional<Result> result;
    if (!input.dry_run) {
        const Pinning pinning(input.endpoints * input.team_size, input.pin);
        world.say_once("warning", pinning.warning());
        result = simulate(input, pinning);
    }
    if (world.rank == 0) {
        error = error_of([&] {
            publish({input, linked_library(), world.size, result ? &*result : nullptr});
        });
    }
    const bool unwritten = world.say_once("error", error);
    const bool wrong = result && world.say_once("error", complaint(input, *result));
    return unwritten || wrong ? failure : success;
}

} // namespace
} // namespace miniapp

int main(int argc, char **argv) {
    using namespace miniapp;

    // The input decides the thread level, so it is read before MPI starts.
    Command command;
    const std::string error =
        error_of([&] { command = read_command(argc, argv, linked_library()); });
    int provided = 0;
    MPI_Init_thread(&argc, &argv, thread_level(command.input), &provided);
    World world;
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);

    int status = failure;
    try {
        status = run(world, command, error);
    } catch (const HypreError &everywhere) {
        world.say_once("error", everywhere.what());
    } catch (const std::exception &here) {
        fprintf(stderr, "hypre-miniapp: error: %s\n", here.what());
        MPI_Abort(MPI_COMM_WORLD, failure);
    }
    MPI_Finalize();
    return status;
}

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The mini-app's solve for scripts/gpu-check, on a machine that has none of the mini-app's
// libraries, and perhaps no MPI. Arguments read NAME=VALUE. The first rank prints one JSON object.
#include "miniapp/input/grid_check.hpp"
#include "miniapp/input/text.hpp"
#include "miniapp/layout/assignment.hpp"
#include "miniapp/problem/model.hpp"
#include "miniapp/run/gpu.hpp"
#include "miniapp/run/linear_system.hpp"

#include <_hypre_utilities.h>
#include <atomic>
#include <chrono>
#include <fstream>
#include <map>
#include <thread>

#if __has_include(<HYPRE_endpoints.h>)
#define IS_PATCHED
#include <HYPRE_endpoints.h>
#endif

namespace {

std::atomic<long long> launches{0};

} // namespace

// Linked with --wrap, so that every launch counts, whoever makes it. A graph counts as one.
#ifdef HYPRE_USING_CUDA
#include <cuda_runtime_api.h>

#define COUNT_CALLS_OF(launcher)                                                                   \
    extern "C" cudaError_t __real_##launcher(void *, dim3, dim3, void **, size_t, cudaStream_t);   \
    extern "C" cudaError_t __wrap_##launcher(void *kernel, dim3 grid, dim3 block, void **values,   \
                                             size_t shared, cudaStream_t stream) {                 \
        ++launches;                                                                                \
        return __real_##launcher(kernel, grid, block, values, shared, stream);                     \
    }
COUNT_CALLS_OF(cudaLaunchKernel)
extern "C" cudaError_t __real_cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
extern "C" cudaError_t __wrap_cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
    ++launches;
    return __real_cudaGraphLaunch(graph, stream);
}
#if CUDART_VERSION >= 13000
COUNT_CALLS_OF(__cudaLaunchKernel)
#endif
#endif

namespace {

using namespace miniapp;

struct Job {
    Input input;
    int solves = 1;
    bool rewrite = false; // write another matrix after Setup
    std::string answer;   // each rank writes its patches' values to this path plus ".RANK"
    size_t sample = 1;    // and of those, one in so many
};

Job read_job(int argc, char **argv) {
    Job job;
    Input &input = job.input;
    input.zero_guess = true;
    input.assignment = "sequential"; // so that the ranks' answers join in one order
    Index cells{1, 1, 1};
    Index patches{1, 1, 1};
    const auto count = [](const std::string &text) { return parse_integer(text, 1, 1000); };
    std::map<std::string, std::function<void(const std::string &)>> setters{
        {"cells", [&](auto &text) { cells = parse_integers(text, 1, 1000); }},
        {"patches", [&](auto &text) { patches = parse_integers(text, 1, 1000); }},
        {"periodic", [&](auto &text) { input.grid.periodic[0] = text == "1"; }},
        {"problem", [&](auto &text) { input.problem = text; }},
        {"stencil", [&](auto &text) { input.symmetric = text != "full"; }},
        {"endpoints", [&](auto &text) { input.endpoints = count(text); }},
        {"device", [&](auto &text) { input.device = text == "1"; }},
        {"gpu_aware_mpi", [&](auto &text) { input.gpu_aware_mpi = text == "1"; }},
        {"solves", [&](auto &text) { job.solves = count(text); }},
        {"sample", [&](auto &text) { job.sample = count(text); }},
        {"rewrite", [&](auto &text) { job.rewrite = text == "1"; }},
        {"answer", [&](auto &text) { job.answer = text; }},
    };
    for (const ParameterTag &tag : parameter_tags()) {
        setters[tag.name] = [&](auto &text) { tag.set(input.parameters, text); };
    }
    for (const std::string argument : std::vector(argv + 1, argv + argc)) {
        const size_t sign = argument.find('=');
        const auto setter = setters.find(argument.substr(0, sign));
        if (sign == std::string::npos || setter == setters.end()) {
            throw InputError("unknown argument '" + argument + "'");
        }
        setter->second(argument.substr(sign + 1));
    }
    input.grid.blocks.push_back({{{0, 0, 0}, {cells[0] - 1, cells[1] - 1, cells[2] - 1}}, patches});
    check_grid(input.grid);
    return job;
}

void write_answer(const std::string &path, const std::vector<Patch> &patches, size_t sample) {
    std::ofstream file(path, std::ios::binary);
    for (const Patch &patch : patches) {
        for (size_t at = 0; at < patch.solution.size(); at += sample) {
            file.write(reinterpret_cast<const char *>(&patch.solution[at]), sizeof(double));
        }
    }
    if (!file.flush()) {
        throw InputError("cannot write " + path);
    }
}

void finish_work(const Input &input, MPI_Comm comm) {
    if (input.device) {
        wait_for_gpu();
    }
    hypre_MPI_Barrier(comm);
    if ((HYPRE_GetError() & ~HYPRE_ERROR_CONV) != 0) {
        throw InputError("hypre raised error flag " + std::to_string(HYPRE_GetError()));
    }
}

template <class Action>
double seconds_of(const Input &input, MPI_Comm comm, const Action &action) {
    finish_work(input, comm);
    const auto start = std::chrono::steady_clock::now();
    action();
    finish_work(input, comm);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The last set-up and solve are the ones measured; the others warm up.
void solve_as_rank(const Job &job, MPI_Comm comm) {
    const Input &input = job.input;
    const ModelEquation model(input);
    int rank = 0;
    int size = 1;
    hypre_MPI_Comm_rank(comm, &rank);
    hypre_MPI_Comm_size(comm, &size);
    std::vector<Patch> patches = patches_of(input.grid, process_shares(input, size)[rank]);
    std::vector<Patch *> own;
    for (Patch &patch : patches) {
        patch.rhs = model.source(patch.box, 1);
        own.push_back(&patch);
    }

    LinearSystem system(input, own);
    system.create_matrix(comm);
    system.write_matrix(model, 1);
    system.assemble_matrix();
    system.write_vectors(comm, true);
    for (int left = job.solves; left > 0; --left) {
        system.destroy_solver();
        const double set_up = seconds_of(input, comm, [&] { system.set_up_solver(comm); });
        if (job.rewrite) {
            system.write_matrix(model, 2);
#ifndef IS_PATCHED
            system.assemble_matrix();
#endif
        }
        system.write_vectors(comm, false);
        const long long before = launches;
        Convergence outcome{};
        const double solve = seconds_of(input, comm, [&] { outcome = system.solve(); });
        if (left == 1 && rank == 0) {
            printf(
                "{\"iterations\": %d, \"converged\": %s, \"setup_seconds\": %g, \"seconds\": %g, "
                "\"launches\": %lld}\n",
                outcome.iterations,
                outcome.residual <= input.parameters.tolerance ? "true" : "false", set_up, solve,
                launches - before);
        }
    }
    system.read_solution();
    if (!job.answer.empty()) {
        write_answer(job.answer + "." + std::to_string(rank), patches, job.sample);
    }
}

template <class Action>
void run_or_exit(const Action &action) {
    try {
        action();
    } catch (const InputError &error) {
        fprintf(stderr, "gpu_solve: %s\n", error.what());
        _Exit(1);
    }
}

void solve_on_endpoints([[maybe_unused]] const Job &job) {
#ifdef IS_PATCHED
    HYPRE_Endpoints endpoints = nullptr;
    if (HYPRE_EndpointsCreate(hypre_MPI_COMM_WORLD, job.input.endpoints, &endpoints) != 0) {
        throw InputError("cannot create endpoints");
    }
    std::vector<std::thread> threads(job.input.endpoints);
    for (int index = 0; index < job.input.endpoints; ++index) {
        threads[index] = std::thread([&, index] {
            MPI_Comm comm{};
            HYPRE_EndpointsAttach(endpoints, index, &comm);
            run_or_exit([&] { solve_as_rank(job, comm); });
            HYPRE_EndpointsDetach(endpoints);
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
    HYPRE_EndpointsDestroy(endpoints);
#else
    throw InputError("endpoints need the patched hypre");
#endif
}

} // namespace

int main(int argc, char **argv) {
    run_or_exit([&] {
        const Job job = read_job(argc, argv);
#ifndef HYPRE_SEQUENTIAL
        int level = job.input.endpoints > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
        MPI_Init_thread(&argc, &argv, level, &level);
#endif
        if (job.input.device) {
            int process = 0;
            hypre_MPI_Comm_rank(hypre_MPI_COMM_WORLD, &process);
            select_gpu(process);
        }
        HYPRE_Initialize();
        place_hypre_data(job.input);
        finish_work(job.input, hypre_MPI_COMM_WORLD);
        job.input.endpoints > 1 ? solve_on_endpoints(job)
                                : solve_as_rank(job, hypre_MPI_COMM_WORLD);
        HYPRE_Finalize();
        hypre_MPI_Finalize();
    });
}

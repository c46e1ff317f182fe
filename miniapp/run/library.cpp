// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/library.hpp"

#include "miniapp/run/gpu.hpp"
#include "miniapp/run/patched.hpp"

#include <HYPRE_utilities.h>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <system_error>
#include <thread>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace miniapp {
namespace {

void throw_if_any_failed(int errors) {
    MPI_Allreduce(MPI_IN_PLACE, &errors, 1, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
    if (errors != 0) {
        throw HypreError("hypre raised error flag " + std::to_string(errors));
    }
}

// The true residual decides whether a solve converged.
int take_errors() {
    const auto errors = static_cast<int>(HYPRE_GetError() & ~HYPRE_ERROR_CONV);
    HYPRE_ClearAllErrors();
    return errors;
}

// The other ranks are waiting for this one, so the job has to end.
void run_or_abort(const std::function<void()> &action) {
    try {
        action();
    } catch (const std::exception &error) {
        fprintf(stderr, "hypre-miniapp: error: %s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

template <class Action>
std::thread start_thread(const Action &action) {
    try {
        return std::thread(action);
    } catch (const std::system_error &) {
        throw std::runtime_error("cannot start an endpoint's thread: out of memory for its stack, "
                                 "or too many threads");
    }
}

void wait_until(const std::atomic<int> &count, int value) {
    while (count != value) {
        std::this_thread::yield();
    }
}

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

} // namespace

Library linked_library() {
    Library library{HYPRE_RELEASE_VERSION, HYPRE_EP_FLAGS, false, has_cuda()};
    library.sparse_msg = HYPRE_RELEASE_NUMBER < 30000;
#ifdef MINIAPP_PATCHED
    library.patched = true;
#elif defined(_OPENMP)
    library.openmp = true;
#endif
#ifdef MINIAPP_PEER
    library.flags.clear();
#endif
    return library;
}

Ranks::Ranks(const Input &input, const Pinning &pinning)
    : pinning_(pinning), count_(input.endpoints), team_size_(input.team_size),
      on_device_(input.device) {
    HYPRE_Init(); // the name that a peer before 2.29 has too
    place_hypre_data(input);
    throw_if_any_failed(take_errors());
#ifdef MINIAPP_PATCHED
    if (count_ > 1) {
        HYPRE_EndpointsCreate(MPI_COMM_WORLD, count_, &endpoints_);
        throw_if_any_failed(take_errors());
    }
    // A team's new thread inherits the affinity of its starter, so the team grows one at a time.
    run([&](int endpoint, MPI_Comm /*comm*/) {
        HYPRE_SetCycle(input.cycle.c_str());
        HYPRE_SetPrecision(input.precision.c_str());
        for (int member = 0; member < team_size_; ++member) {
            pinning_.move_to(endpoint * team_size_ + member);
            HYPRE_SetTeamSize(member + 1);
        }
    });
#elif defined(_OPENMP)
    omp_set_num_threads(team_size_);
#pragma omp parallel
    pinning_.move_to(omp_get_thread_num());
#endif
}

Ranks::~Ranks() {
#ifdef MINIAPP_PATCHED
    HYPRE_EndpointsDestroy(endpoints_);
#endif
    // A CUDA build's Finalize asks for the GPU's last error, and prints that there is no GPU.
    if (on_device_ || !has_cuda()) {
        HYPRE_Finalize();
    }
}

int Ranks::run_as(int endpoint, const Task &task) const {
    MPI_Comm comm = MPI_COMM_WORLD;
    pinning_.move_to(endpoint * team_size_);
#ifdef MINIAPP_PATCHED
    if (endpoints_ != nullptr) {
        HYPRE_EndpointsAttach(endpoints_, endpoint, &comm);
    }
#endif
    run_or_abort([&] { task(endpoint, comm); });
    const int errors = take_errors();
#ifdef MINIAPP_PATCHED
    if (endpoints_ != nullptr) {
        HYPRE_EndpointsDetach(endpoints_);
    }
#endif
    return errors;
}

double Ranks::run(const Task &task) const {
    std::vector<int> errors(count_);
    std::vector<double> ends(count_);
    std::atomic<int> absent{count_};
    double start = 0;
    // The clock starts when all ranks are ready: an application's threads would exist already.
    const Task timed = [&](int endpoint, MPI_Comm comm) {
        if (endpoint == 0) {
            wait_until(absent, 1);
            MPI_Barrier(MPI_COMM_WORLD);
            start = now();
        }
        --absent;
        wait_until(absent, 0);
        task(endpoint, comm);
        if (on_device_) {
            wait_for_gpu();
        }
        ends[endpoint] = now();
    };
    // A new thread starts on its parent's core, so the parent goes to each in turn.
    std::vector<std::thread> threads;
    for (int endpoint = 1; endpoint < count_; ++endpoint) {
        pinning_.move_to(endpoint * team_size_);
        run_or_abort([&] {
            threads.push_back(
                start_thread([&, endpoint] { errors[endpoint] = run_as(endpoint, timed); }));
        });
    }
    errors[0] = run_as(0, timed);
    for (std::thread &thread : threads) {
        thread.join();
    }
    double seconds = *std::max_element(ends.begin(), ends.end()) - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    throw_if_any_failed(*std::max_element(errors.begin(), errors.end()));
    return seconds;
}

} // namespace miniapp

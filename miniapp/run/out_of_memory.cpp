// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/out_of_memory.hpp"

#include <HYPRE_utilities.h>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <mpi.h>
#include <new>
#include <sys/resource.h>
#include <unistd.h>

namespace miniapp {
namespace {

constexpr unsigned seconds_to_abort = 10;

int own_rank = -1; // until MPI has started
struct sigaction earlier_handler;

// Allocates nothing: stderr has no buffer.
void print_message() {
    std::array<char, 32> where{};
    if (own_rank >= 0) {
        snprintf(where.data(), where.size(), " in process %d", own_rank);
    }
    std::array<char, 64> limit{};
    rlimit space{};
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        snprintf(limit.data(), limit.size(), " (ulimit -v allows %llu MB)",
                 static_cast<unsigned long long>(space.rlim_cur >> 20));
    }
    fprintf(stderr,
            "hypre-miniapp: error: out of memory%s%s; use fewer cells or patches, more processes "
            "and nodes, or a higher limit\n",
            where.data(), limit.data());
}

[[noreturn]] void stop() {
    static std::atomic_flag stopping = ATOMIC_FLAG_INIT;
    while (stopping.test_and_set()) {
        pause(); // another thread is ending the job
    }
    print_message();
    if (own_rank >= 0) {
        alarm(seconds_to_abort); // MPI may hang, since it has no memory either
        PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    _Exit(EXIT_FAILURE);
}

// After a failed realloc, hypre raises its flag and goes on with a null pointer.
void on_segmentation_fault(int signal, siginfo_t *cause, void * /*context*/) {
    stop_if_hypre_is_out_of_memory();
    // A fault comes again by itself on return; a signal that was sent does not.
    sigaction(signal, &earlier_handler, nullptr);
    if (cause->si_code <= 0) {
        raise(signal);
    }
}

} // namespace

void watch_own_memory() {
    std::set_new_handler(stop);
}

void watch_hypre_memory(int rank) {
    own_rank = rank;
    struct sigaction handler {};
    handler.sa_sigaction = on_segmentation_fault;
    handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &handler, &earlier_handler);
}

void stop_if_hypre_is_out_of_memory() {
    if ((HYPRE_GetError() & HYPRE_ERROR_MEMORY) != 0) {
        stop();
    }
}

} // namespace miniapp

// After any other failed allocation, hypre raises its flag and calls this without a word.
int MPI_Abort(MPI_Comm comm, int status) {
    miniapp::stop_if_hypre_is_out_of_memory();
    // A preloaded profiler still gets its turn.
    const auto next = reinterpret_cast<decltype(&PMPI_Abort)>(dlsym(RTLD_NEXT, __func__));
    return (next != nullptr ? next : PMPI_Abort)(comm, status);
}

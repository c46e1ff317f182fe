// SPDX-License-Identifier: Apache-2.0 OR MIT
// The funnel calls MPI only for an endpoint that is waiting inside a wrapper. So between its calls
// to hypre, an application at MPI_THREAD_SERIALIZED has MPI to itself.
#include "ep/endpoints/mpi_access.hpp"

#include "ep/endpoints/mpi_facts.hpp"
#include "ep/runtime/messages.hpp"

#include <utility>

namespace hypre_ep {
namespace {

struct Job {
    void (*run)(const void *);
    const void *call;
    Job *next;
    std::atomic<bool> done;
};

struct Funnel {
    pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    std::atomic<Job *> jobs{nullptr};
    std::atomic<bool> stopping{false};
    WakeSignal wake_signal;

    pthread_mutex_t membership = PTHREAD_MUTEX_INITIALIZER;
    int members = 0;
    pthread_t thread{};
};

// Shared by all sets of endpoints, as MPI's own limit is.
Funnel funnel;

void *serve(void * /*unused*/) {
    while (!funnel.stopping.load()) {
        funnel.wake_signal.wait_while(
            [] { return funnel.jobs.load() == nullptr && !funnel.stopping.load(); });
        const Lock lock(&funnel.turn);
        for (Job *job = funnel.jobs.exchange(nullptr); job != nullptr;) {
            job->run(job->call);
            std::exchange(job, job->next)->done.store(true, std::memory_order_release);
        }
    }
    return nullptr;
}

} // namespace

bool join_funnel() {
    const Lock lock(&funnel.membership);
    if (funnel.members == 0 && !start_thread(funnel.thread, serve, nullptr)) {
        return false;
    }
    ++funnel.members;
    return true;
}

void leave_funnel() {
    const Lock lock(&funnel.membership);
    if (--funnel.members == 0) {
        funnel.stopping.store(true);
        funnel.wake_signal.notify();
        pthread_join(funnel.thread, nullptr);
        funnel.stopping.store(false);
    }
}

void abort_for_thread_level() {
    abort_job("a type or an operation of MPI's own was used on a thread that may not call MPI, "
              "since MPI was started below MPI_THREAD_SERIALIZED; use MPI_Init_thread");
}

void call_mpi_indirectly(void (*run)(const void *), const void *call) {
    if (mpi_access == MpiAccess::none) {
        abort_for_thread_level();
    }
    if (mpi_access == MpiAccess::in_turn) {
        const Lock lock(&funnel.turn);
        mpi_access = MpiAccess::direct; // a user's operation may call a wrapper
        run(call);
        mpi_access = MpiAccess::in_turn;
        return;
    }
    Job job{run, call, nullptr, {false}};
    push_atomically(funnel.jobs, job);
    funnel.wake_signal.notify();
    for (Backoff backoff; !job.done.load(std::memory_order_acquire);) {
        backoff.pause();
    }
}

} // namespace hypre_ep

extern "C" decltype(hypre_MPI_Wtime) hypre_StockMPI_Wtime;

// Several solvers time themselves.
HYPRE_Real hypre_MPI_Wtime() {
    using namespace hypre_ep;
    if (mpi_access == MpiAccess::none) {
        return static_cast<HYPRE_Real>(seconds_now() + mpi_facts()->clock_offset);
    }
    return call_stock(hypre_StockMPI_Wtime);
}

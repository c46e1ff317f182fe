// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/timing/solve_timer.hpp"

#include "miniapp/run/patched.hpp"

#include <dlfcn.h>
#include <mpi.h>

namespace miniapp {
namespace {

thread_local double seconds_in_mpi = 0;

double waiting_so_far() {
    double in_endpoint = 0;
#ifdef MINIAPP_PATCHED
    HYPRE_ProfileGetWaiting(&in_endpoint);
#endif
    return seconds_in_mpi + in_endpoint;
}

// A preloaded profiler still gets its turn.
template <auto Fallback, class... Arguments>
int timed(const char *name, Arguments... arguments) {
    static const auto next = reinterpret_cast<decltype(Fallback)>(dlsym(RTLD_NEXT, name));
    const double start = PMPI_Wtime();
    const int status = (next != nullptr ? next : Fallback)(arguments...);
    seconds_in_mpi += PMPI_Wtime() - start;
    return status;
}

} // namespace

SolveTimer::SolveTimer([[maybe_unused]] bool operations) : waiting_before_(waiting_so_far()) {
#ifdef MINIAPP_PATCHED
    HYPRE_ProfileStart(operations ? 1 : 0);
#endif
}

SolveTimer::~SolveTimer() { // NOLINT(modernize-use-equals-default)
#ifdef MINIAPP_PATCHED
    HYPRE_ProfileStop();
#endif
}

double SolveTimer::waiting_seconds() const {
    return waiting_so_far() - waiting_before_;
}

std::vector<Timing> timings_so_far() {
    std::vector<Timing> timings;
#ifdef MINIAPP_PATCHED
    HYPRE_Int count = 0;
    HYPRE_ProfileGetNumEntries(&count);
    for (HYPRE_Int index = 0; index < count; ++index) {
        HYPRE_Int level = 0;
        const char *operation = nullptr;
        double seconds = 0;
        HYPRE_ProfileGetEntry(index, &level, &operation, &seconds);
        timings.push_back({static_cast<int>(level), operation, seconds});
    }
#endif
    return timings;
}

} // namespace miniapp

// These are the only calls in which a Struct solve blocks.
int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
    return miniapp::timed<PMPI_Waitall>(__func__, count, requests, statuses);
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
    return miniapp::timed<PMPI_Allreduce>(__func__, from, to, count, type, op, comm);
}

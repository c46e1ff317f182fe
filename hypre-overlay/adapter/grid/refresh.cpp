// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/grid/refresh.h"

#include "ep/adapter/grid/matrix_state.hpp"
#include "ep/adapter/halo/hooks.h"
#include "ep/device/buffer.hpp"
#include "ep/halo/requests.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/memory.hpp"
#include "ep/runtime/messages.hpp"

#include <cstring>

namespace hypre_ep {
namespace {

__thread int open_calls = 0;
__thread Counters at_outermost_call{};

// Tells each neighbour whether this rank wrote, and keeps in `writers` those that did. A local flag
// alone would leave a rank waiting for a neighbour that has nothing to send.
void find_writers(const hypre_CommPkg &package, HYPRE_Int wrote, Array<hypre_CommType> &writers) {
    Array<HYPRE_Int> flags(package.num_recvs);
    Array<hypre_MPI_Request> requests(package.num_recvs + package.num_sends);
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        hypre_MPI_Irecv(&flags[i], 1, HYPRE_MPI_INT, package.recv_types[i].proc, 0, package.comm,
                        &requests[i]);
    }
    for (HYPRE_Int i = 0; i < package.num_sends; ++i) {
        hypre_MPI_Isend(&wrote, 1, HYPRE_MPI_INT, package.send_types[i].proc, 0, package.comm,
                        &requests[package.num_recvs + i]);
    }
    counters.messages += package.num_sends;
    wait_for_all(requests);
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        if (flags[i] != 0) {
            writers.push_back(package.recv_types[i]);
        }
    }
}

// The other solvers, and the compact cycle, report their own paths.
void report_if_not_fused(MPI_Comm comm, const char *call) {
    if (settings().compact_cycle && strstr(call, "SparseMSG") != nullptr) {
        return;
    }
    for (const char *solver : {"CycRed", "SparseMSG"}) {
        if (strncmp(call + strlen("HYPRE_Struct"), solver, strlen(solver)) == 0) {
            report_once(comm, "%s: no fast path; it runs stock's code, with faster loops and halos",
                        solver);
        }
    }
}

} // namespace
} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPRefreshMatrix(hypre_StructMatrix *matrix) {
    const hypre_CommPkg *package = hypre_StructMatrixCommPkg(matrix);
    if (hypre_StructMatrixHolds(matrix) > 0) {
        return;
    }
    if (MatrixState *state = MatrixState::with_windows(matrix)) {
        hypre_EPRefreshMatrix(state->whole());
        state->note_changes();
        return;
    }
    if (package == nullptr || hypre_StructMatrixConstantCoefficient(matrix) == 1) {
        return;
    }
    const bool wrote = hypre_StructMatrixVersion(matrix) != hypre_StructMatrixGhostVersion(matrix);
    Array<hypre_CommType> writers;
    find_writers(*package, wrote ? 1 : 0, writers);
    if (!wrote && writers.empty()) {
        return;
    }

    // Assemble's exchange, cut down to the ranks that wrote.
    hypre_CommPkg part = *package;
    part.plan = part.device_plan = nullptr;
    part.num_sends = wrote ? package->num_sends : 0;
    part.num_recvs = static_cast<HYPRE_Int>(writers.size());
    part.recv_types = writers.data();
    hypre_CommHandle *handle = nullptr;
    hypre_InitializeCommunication(&part, hypre_StructMatrixData(matrix),
                                  hypre_StructMatrixData(matrix), 0, 0, &handle);
    hypre_FinalizeCommunication(handle);
    hypre_EPDestroyExchange(&part);
    hypre_StructMatrixMarkWritten(matrix);
    hypre_StructMatrixGhostVersion(matrix) = hypre_StructMatrixVersion(matrix);
}

void hypre_EPHoldMatrix(hypre_StructMatrix *matrix) {
    if (open_calls++ == 0) {
        at_outermost_call = counters;
    }
    hypre_EPRefreshMatrix(matrix);
    ++hypre_StructMatrixHolds(matrix);
}

HYPRE_Int hypre_EPReleaseMatrix(hypre_StructMatrix *matrix, const char *caller) {
    --hypre_StructMatrixHolds(matrix);
    if (settings().report) {
        report_if_not_fused(hypre_StructMatrixComm(matrix), caller);
    }
    if (--open_calls == 0) {
        if (device::in_use()) {
            device::wait(); // the caller may free its buffers, or hand x to another stream
        }
        const Counters &before = at_outermost_call;
        report_first_figures(
            hypre_StructMatrixComm(matrix),
            "%s: %lld messages, %lld copies, %lld loops of which %lld threaded and %lld for halos",
            caller, counters.messages - before.messages, counters.copies - before.copies,
            counters.loops - before.loops, counters.threaded_loops - before.threaded_loops,
            counters.halo_loops - before.halo_loops);
        if (device::in_use()) {
            report_first_figures(
                hypre_StructMatrixComm(matrix),
                "%s on the device: %lld graphs, %lld waits, %lld exchanges, %lld reductions",
                caller, counters.graphs - before.graphs, counters.waits - before.waits,
                counters.exchanges - before.exchanges, counters.reductions - before.reductions);
        }
    }
    return hypre_error_flag;
}

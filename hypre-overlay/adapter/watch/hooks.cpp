// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/watch/hooks.h"

#include "ep/adapter/watch/system.hpp"
#include "ep/capture/folder.hpp"
#include "ep/capture/numbering.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/summary.hpp"
#include "ep/runtime/switches/solve_list.hpp"
#include "ep/runtime/threads.hpp"

using namespace hypre_ep;

namespace {

// The outermost Setup or Solve on this thread.
struct Call {
    bool is_open;
    bool is_solve;
    bool is_summarised;
    hypre_EPMethod method;
    void *solver;
    capture::Folder *folder;
    double start;
};

__thread Call call;
__thread double write_start;

capture::Folder *begin_capture(const Description &description, hypre_StructMatrix *a,
                               hypre_StructVector *b, hypre_StructVector *x) {
    if (settings().capture_folder[0] == '\0') {
        return nullptr;
    }
    const capture::SolveName name = capture::count_solve(hypre_StructMatrixComm(a));
    if (!SolveList(settings().capture_solves).holds(name.number)) {
        return nullptr;
    }
    if (const char *obstacle = obstacle_to_capture(a, b, x)) {
        warn("%s is not captured: %s", name.text, obstacle);
        return nullptr;
    }
    auto folder =
        make<capture::Folder>(hypre_StructMatrixComm(a), settings().capture_folder, name.text);
    capture::Writer *writer = folder->begin();
    if (writer == nullptr) {
        return nullptr;
    }
    write_system(*writer, description, a, b, x);
    folder->before_solve();
    return folder.release();
}

} // namespace

HYPRE_Int hypre_EPWatches() {
    const Settings &switches = settings();
    return (switches.summary || switches.capture_folder[0] != '\0') && !call.is_open ? 1 : 0;
}

void hypre_EPBeginCall(hypre_EPMethod method, HYPRE_Int is_solve, void *solver, void *A, void *b,
                       void *x) {
    call = {true, is_solve != 0, false, method, solver, nullptr, 0};
    if (solver == nullptr || A == nullptr) {
        return;
    }
    const Description description(method, solver);
    auto *matrix = static_cast<hypre_StructMatrix *>(A);
    if (!description.is_struct) {
        return;
    }
    if (call.is_solve && b != nullptr && x != nullptr) {
        call.folder = begin_capture(description, matrix, static_cast<hypre_StructVector *>(b),
                                    static_cast<hypre_StructVector *>(x));
    }
    call.is_summarised = summary::is_kept_here(hypre_StructMatrixComm(matrix));
    call.start = seconds_now();
}

HYPRE_Int hypre_EPEndCall(HYPRE_Int result) {
    const double seconds = seconds_now() - call.start;
    const Call ended = std::exchange(call, {});
    const Owned<capture::Folder> folder(ended.folder);
    if (!ended.is_summarised && folder == nullptr) {
        return result;
    }
    const Description description(ended.method, ended.solver);
    if (folder != nullptr) {
        folder->after_solve(description.iterations);
    }
    if (ended.is_summarised) {
        summary::Totals totals{description.solver, description.preconditioner};
        totals.solves = ended.is_solve ? 1 : 0;
        totals.iterations = ended.is_solve ? description.iterations : 0;
        (ended.is_solve ? totals.solve_seconds : totals.setup_seconds) = seconds;
        summary::add_call(totals);
    }
    return result;
}

void hypre_EPBeginTimedWrite() {
    if (settings().summary) {
        write_start = seconds_now();
    }
}

void hypre_EPEndTimedWrite(MPI_Comm comm) {
    if (settings().summary && !call.is_open) {
        const double seconds = seconds_now() - write_start;
        if (summary::is_kept_here(comm)) {
            summary::add_write(seconds);
        }
    }
}

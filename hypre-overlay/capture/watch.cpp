// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/capture/watch.hpp"

#include "ep/capture/call_counts.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/summary.hpp"
#include "ep/runtime/switches/solve_list.hpp"
#include "ep/runtime/threads.hpp"

namespace hypre_ep::capture {
namespace {

__thread bool is_watching = false;

} // namespace

bool Watch::is_wanted() {
    const Settings &switches = settings();
    return (switches.summary || switches.capture_folder[0] != '\0') && !is_watching;
}

bool Watch::is_open() {
    return is_watching;
}

Watch::Watch(Comm comm, const Description &description, Source *system)
    : is_solve_(system != nullptr), is_summarised_(summary::is_kept_here(comm)) {
    is_watching = true;
    if (settings().capture_folder[0] != '\0' && mpi::rank(comm) == 0) {
        count_call(description.solver, is_solve_);
    }
    if (system != nullptr && settings().capture_folder[0] != '\0') {
        begin_capture(comm, description, *system);
    }
    start_ = seconds_now();
}

Watch::~Watch() {
    is_watching = false;
}

void Watch::begin_capture(Comm comm, const Description &description, Source &system) {
    const SolveName name = count_solve(comm);
    GridSolves *solves = name.may_differ_by_rank ? system.grid_solves() : nullptr;
    char mark[48] = "";
    if (solves != nullptr) {
        snprintf(mark, sizeof mark, ".%lld-%lld", wide(solves->name), ++solves->count);
    }
    if (!SolveList(settings().capture_solves).holds(name.number)) {
        return;
    }
    Shape shape;
    if (const char *obstacle = name.may_differ_by_rank && solves == nullptr
                                   ? "threads may solve at once, and the matrix was read from a "
                                     "file or has another communicator than its grid"
                                   : system.describe(shape)) {
        warn("%s is not captured: %s", name.text, obstacle);
        return;
    }
    auto folder = make<Folder>(comm, settings().capture_folder, name.text, mark);
    if (Writer *writer = folder->begin()) {
        write_system(*writer, comm, description, shape, system);
        folder->before_solve();
        folder_ = std::move(folder);
    }
}

void Watch::finish(const Description &description) {
    const double seconds = seconds_now() - start_;
    if (folder_ != nullptr && folder_->after_solve(description.iterations) &&
        *description.preconditioner == '\0') {
        keep_counts_in(folder_->path(), description.solver);
    }
    if (is_summarised_) {
        summary::Totals totals{description.solver, description.preconditioner};
        totals.solves = is_solve_ ? 1 : 0;
        totals.iterations = is_solve_ ? description.iterations : 0;
        (is_solve_ ? totals.solve_seconds : totals.setup_seconds) = seconds;
        summary::add_call(totals);
    }
}

} // namespace hypre_ep::capture

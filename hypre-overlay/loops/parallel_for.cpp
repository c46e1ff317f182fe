// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/loops/parallel_for.hpp"

#include "ep/loops/team.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/messages.hpp"

#ifdef HYPRE_USING_OPENMP
#include <omp.h>
#endif

namespace hypre_ep {
namespace {

// Threads outside any endpoint share the process's team, and may race to start it.
pthread_mutex_t starting_team = PTHREAD_MUTEX_INITIALIZER;

void resize_team(Team &team, int size) {
    const int reached = team.resize(size);
    if (reached < size) {
        raise_error("could start only %d of the team's %d threads; check the limit on threads, and "
                    "before glibc 2.34 link with -pthread",
                    reached, size);
    }
}

Team &team_of(Context &context) {
    if (Team *team = context.team.get()) {
        return *team;
    }
    const Lock lock(&starting_team);
    if (context.team.get() == nullptr) {
        Owned<Team> team = make<Team>();
        resize_team(*team, context.settings.team_size);
        context.team.set(std::move(team));
    }
    return *context.team.get();
}

int openmp_threads() {
#ifdef HYPRE_USING_OPENMP
    return omp_get_max_threads();
#else
    return 1;
#endif
}

void run_on_openmp(Int count, LoopBody body, void *data) {
    const long long shares = std::min<long long>(count, openmp_threads());
#ifdef HYPRE_USING_OPENMP
#pragma omp parallel for schedule(static)
#endif
    for (long long share = 0; share < shares; ++share) {
        body(static_cast<Int>(count * share / shares),
             static_cast<Int>(count * (share + 1) / shares), data);
    }
}

} // namespace

int loop_width() {
    const Settings &now = settings();
    if (now.parallel_for != nullptr) {
        return now.parallel_for_width;
    }
    return now.team_size > 1 ? now.team_size : openmp_threads();
}

void set_team_size(int size) {
    Context &context = current_context();
    context.settings.team_size = size;
    if (Team *team = context.team.get()) {
        resize_team(*team, size);
    } else if (size > 1) {
        team_of(context);
    }
}

void parallel_for(Int count, LoopBody body, void *data) {
    Context &context = current_context();
    const Settings &now = context.settings;
    if (count <= 0) {
        return;
    }
    if (count == 1 || (now.parallel_for == nullptr && loop_width() == 1)) {
        body(0, count, data);
        return;
    }
    ++counters.threaded_loops;
    if (now.parallel_for != nullptr) {
        now.parallel_for(count, body, data, now.parallel_for_context);
    } else if (now.team_size > 1) {
        team_of(context).run(count, body, data);
    } else {
        run_on_openmp(count, body, data);
    }
}

} // namespace hypre_ep

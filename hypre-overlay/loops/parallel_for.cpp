// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/loops/parallel_for.hpp"

#include "ep/loops/team.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/messages.hpp"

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

void run_on_openmp(HYPRE_Int count, HYPRE_LoopBody body, void *data) {
    const long long shares = std::min<long long>(count, hypre_NumThreads());
#ifdef HYPRE_USING_OPENMP
#pragma omp parallel for schedule(static)
#endif
    for (long long share = 0; share < shares; ++share) {
        body(static_cast<HYPRE_Int>(count * share / shares),
             static_cast<HYPRE_Int>(count * (share + 1) / shares), data);
    }
}

} // namespace

int loop_width() {
    const Settings &now = settings();
    if (now.parallel_for != nullptr) {
        return now.parallel_for_width;
    }
    return now.team_size > 1 ? now.team_size : static_cast<int>(hypre_NumThreads());
}

void parallel_for(HYPRE_Int count, HYPRE_LoopBody body, void *data) {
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

using namespace hypre_ep;

HYPRE_Int HYPRE_SetParallelFor(HYPRE_ParallelFor parallel_for, HYPRE_Int width, void *context) {
    if (parallel_for != nullptr && width < 1) {
        return raise_argument_error(2, "%s: the width is %lld, but must be at least 1", __func__,
                                    wide(width));
    }
    Settings &now = current_context().settings;
    now.parallel_for = parallel_for;
    now.parallel_for_width = static_cast<int>(std::min<HYPRE_Int>(width, max_team_size));
    now.parallel_for_context = context;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_SetTeamSize(HYPRE_Int size) {
    if (size < 1 || size > max_team_size) {
        return raise_argument_error(1, "%s: the size is %lld, but must be from 1 to %d", __func__,
                                    wide(size), max_team_size);
    }
    Context &context = current_context();
    context.settings.team_size = static_cast<int>(size);
    if (Team *team = context.team.get()) {
        resize_team(*team, context.settings.team_size);
    } else if (size > 1) {
        team_of(context);
    }
    return hypre_error_flag;
}

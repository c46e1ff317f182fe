// SPDX-License-Identifier: Apache-2.0 OR MIT
// Hands a loop to the application's hook, else the built-in team, else OpenMP.
#pragma once

#include "ep/runtime/switches/settings.hpp"

namespace hypre_ep {

// Fewer cells than this are done sooner than they are shared out.
constexpr long long min_threaded_cells = 4096;

// How many threads a loop is likely to get.
int loop_width();

// The threads that the team lacks start now.
void set_team_size(int size);

// Covers [0, count) with calls of `body`, which may run on threads that are not attached.
void parallel_for(Int count, LoopBody body, void *data);

template <class Body>
void parallel_for(Int count, const Body &body) {
    const LoopBody call = [](Int begin, Int end, void *data) {
        (*static_cast<const Body *>(data))(begin, end);
    };
    parallel_for(count, call, const_cast<Body *>(&body));
}

} // namespace hypre_ep

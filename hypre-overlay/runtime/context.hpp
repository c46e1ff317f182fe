// SPDX-License-Identifier: Apache-2.0 OR MIT
// The state that belongs to an endpoint, or to the process outside any endpoint.
#pragma once

#include "ep/runtime/owned.hpp"
#include "ep/runtime/profile.hpp"
#include "ep/runtime/switches/settings.hpp"

#include <atomic>

namespace hypre_ep {

class Team;

namespace compact {
class Solver;
}

namespace device {
class BufferPool;
}

struct Context {
    Settings settings;
    std::atomic<long long> solves{0}; // of the whole job, while they are captured
    std::atomic<long long> compact_set_ups{0};
    Profile profile;
    // The last compact solver that was destroyed. It is kept for the next, while any grid lives.
    MadeOnDemand<compact::Solver> idle_solver;
    std::atomic<long long> grids{0};
    MadeOnDemand<Team> team;
    MadeOnDemand<device::BufferPool> buffers;
};

Context &process_context();

// Null outside an endpoint. The platform defines it.
Context *attached_context();

inline Context &current_context() {
    Context *attached = attached_context();
    return attached != nullptr ? *attached : process_context();
}

inline const Settings &settings() {
    return current_context().settings;
}

// Reads the environment once, and raises the error flag if it holds a bad value.
void check_environment();

// Lets the writes of values be timed, once any endpoint wants the summary.
void note_summary(bool is_on);

} // namespace hypre_ep

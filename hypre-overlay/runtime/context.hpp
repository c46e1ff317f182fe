// SPDX-License-Identifier: Apache-2.0 OR MIT
// The state that belongs to an endpoint, or to the process outside any endpoint.
#pragma once

#include "ep/runtime/globals.h"
#include "ep/runtime/owned.hpp"
#include "ep/runtime/profile.hpp"
#include "ep/runtime/switches/settings.hpp"

#include <atomic>

namespace hypre_ep {

class Team;

namespace device {
class BufferPool;
}

struct Context {
    hypre_EPGlobals globals{}; // first, so that hypre_ep_globals also points to the Context
    Settings settings;
    std::atomic<long long> solves{0}; // of the whole job, while they are captured
    Profile profile;
    MadeOnDemand<Team> team;
    MadeOnDemand<device::BufferPool> buffers;
};

Context &process_context();

inline Context *attached_context() {
    return reinterpret_cast<Context *>(hypre_ep_globals);
}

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

// Gives a new endpoint the process's settings and its own globals.
void inherit_from_process(Context &context);

void release_context(Context &context);

} // namespace hypre_ep

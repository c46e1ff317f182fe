// SPDX-License-Identifier: Apache-2.0 OR MIT
// An endpoint's state: the overlay's, and its own copies of hypre's globals.
#pragma once

#include "ep/endpoints/globals.h"
#include "ep/runtime/context.hpp"

namespace hypre_ep {

// NOLINTNEXTLINE(misc-multiple-inheritance): hypre_ep_globals then leads to both
struct EndpointContext : hypre_EPGlobals, Context {
    EndpointContext() : hypre_EPGlobals{} {}
};

// Gives a new endpoint the process's settings and its own globals.
void inherit_from_process(EndpointContext &context);

void release_context(EndpointContext &context);

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads a solver's kind, settings and iteration count out of hypre's structs.
#pragma once

#include "ep/adapter/watch/hooks.h"
#include "ep/capture/format.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep {

struct Description {
    Description(hypre_EPMethod method, void *data);

    // In the mini-app's words. A preconditioner of the caller's is "own".
    const char *solver = "";
    const char *preconditioner = "";
    bool is_struct = true; // the Krylov solvers serve other interfaces too
    HYPRE_Int iterations = 0;
    Array<capture::Setting> settings;
};

capture::Name name_of(const char *text);

} // namespace hypre_ep

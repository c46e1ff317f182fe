// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads a solver's kind, settings and iteration count out of hypre's structs.
#pragma once

#include "ep/adapter/watch/hooks.h"
#include "ep/capture/system.hpp"

namespace hypre_ep {

struct Description : capture::Description {
    Description(hypre_EPMethod method, void *data);

    bool is_struct = true; // the Krylov solvers serve other interfaces too
};

} // namespace hypre_ep

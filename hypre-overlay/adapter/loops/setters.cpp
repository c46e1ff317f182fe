// SPDX-License-Identifier: Apache-2.0 OR MIT
// The calls of HYPRE_parallel_for.h.
#include "_hypre_utilities.h"
#include "ep/include/HYPRE_parallel_for.h"
#include "ep/loops/parallel_for.hpp"
#include "ep/runtime/context.hpp"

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
    set_team_size(static_cast<int>(size));
    return hypre_error_flag;
}

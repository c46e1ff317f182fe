// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include <cstddef>

namespace hypre_ep {

// Warns of each HYPRE_EP_* variable that is not `known`, on the job's first process only.
void warn_of_unknown_variables(const char *const *known, size_t count);

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// The HYPRE_EP_* variables.
#pragma once

#include "ep/runtime/switches/settings.hpp"

namespace hypre_ep {

// An unset or empty variable leaves the default. So does a bad one, which raises an error and makes
// the result false.
bool read_environment(Settings &settings);

// On the job's first process only.
void warn_of_unknown_variables();

} // namespace hypre_ep

// SPDX-License-Identifier: Apache-2.0 OR MIT
// Gives a solver the settings of a capture that Uintah's <Parameters> have no tag for.
#pragma once

#include "miniapp/input/parameters.hpp"

#include <HYPRE_struct_ls.h>

namespace miniapp {

// Does nothing unless the capture has this method.
void apply_captured(const CapturedSettings &captured, const std::string &method,
                    HYPRE_StructSolver solver);

} // namespace miniapp

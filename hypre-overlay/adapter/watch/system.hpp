// SPDX-License-Identifier: Apache-2.0 OR MIT
// Writes this rank's part of a solve, in the capture's format.
#pragma once

#include "_hypre_struct_mv.h"
#include "ep/adapter/watch/description.hpp"
#include "ep/capture/writer.hpp"

namespace hypre_ep {

// Returns null if the format holds the system exactly.
const char *obstacle_to_capture(hypre_StructMatrix *a, hypre_StructVector *b,
                                hypre_StructVector *x);

void write_system(capture::Writer &writer, const Description &description, hypre_StructMatrix *a,
                  hypre_StructVector *b, hypre_StructVector *x);

} // namespace hypre_ep

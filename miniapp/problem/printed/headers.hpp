// SPDX-License-Identifier: Apache-2.0 OR MIT
// Takes the grid and the stencil from the files of HYPRE_StructMatrixPrint and VectorPrint.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/layout/world.hpp"

namespace miniapp {

// Each printed box becomes a block, cut as the input's first block is. Collective; throws
// ReportedInputError.
void read_printed_headers(const World &world, Input &input);

} // namespace miniapp

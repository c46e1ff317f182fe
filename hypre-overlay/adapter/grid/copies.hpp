// SPDX-License-Identifier: Apache-2.0 OR MIT
// Moves values between a caller's matrix or vector and its copy on merged boxes. Nothing here
// communicates.
#pragma once

#include "ep/adapter/views.hpp"

namespace hypre_ep {

// Not on a device that the overlay cannot reach.
inline bool can_be_copied(hypre_StructMatrix *matrix) {
    return is_on_host(hypre_StructMatrixMemoryLocation(matrix)) || device::in_use();
}

// It holds zeros.
Reference<hypre_StructVector> vector_on(hypre_StructGrid *grid, hypre_StructVector *like);
// It holds zeros, in stock's layout. `like` needs no values, but its final ghosts.
Reference<hypre_StructMatrix> matrix_on(hypre_StructGrid *grid, hypre_StructMatrix *like);

// The ghosts of a merged box come from the given boxes at its faces.
enum class Ghosts { left, taken };

// A vector takes its ghosts, which may hold boundary values. `boxes` are the matrix's grid.
void merge_values(hypre_StructGrid *boxes, hypre_StructVector *given, hypre_StructVector *merged);
// Returns whether any of the merged matrix's values changed. On a device that is not known.
bool merge_values(hypre_StructMatrix *given, hypre_StructMatrix *merged, Ghosts ghosts);

// With the ghosts that stock's exchange for `stencil` fills, unless that is null.
void split_values(hypre_StructGrid *boxes, hypre_StructVector *merged, hypre_StructVector *given,
                  hypre_StructStencil *stencil);
// With all ghosts.
void split_values(hypre_StructMatrix *merged, hypre_StructMatrix *given);

} // namespace hypre_ep

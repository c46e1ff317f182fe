// SPDX-License-Identifier: Apache-2.0 OR MIT
// Copies of a matrix or vector on the boxes that the caller gave. Nothing here communicates.
#pragma once

#include "ep/adapter/views.hpp"

namespace hypre_ep {

// It is not assembled.
Reference<hypre_StructGrid> grid_of_caller(hypre_StructGrid *merged);

// Both hold zeros.
hypre_StructVector *vector_on(hypre_StructGrid *grid, hypre_StructVector *like);
hypre_StructMatrix *matrix_on(hypre_StructGrid *grid, hypre_StructMatrix *like);

// The values are hypre's actions on the merged object.
enum class Towards { split = -1, merged = 0 };
void move_values(hypre_StructVector *split, hypre_StructVector *merged, Towards way);
void move_values(hypre_StructMatrix *split, hypre_StructMatrix *merged, Towards way);

} // namespace hypre_ep

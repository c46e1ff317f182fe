// SPDX-License-Identifier: Apache-2.0 OR MIT
// The geometry of merging. It knows nothing of grids or of other ranks.
#pragma once

#include "ep/grid/region.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep {

// Replaces `boxes` by few large ones that cover the same cells, each a union of whole boxes.
// None may overlap. Their order does not change the result.
void merge_boxes(Array<Region> &boxes, int ndim);

} // namespace hypre_ep

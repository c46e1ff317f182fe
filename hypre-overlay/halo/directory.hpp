// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finds other ranks' boxes, with no list of all. Each block of the grid has a rank that hears of
// the boxes in it, and answers the questions about it.
#pragma once

#include "ep/grid/bisection.hpp"
#include "ep/halo/pattern.hpp"

namespace hypre_ep {

// By rank, then number, then place.
bool precedes(const RankBox &a, const RankBox &b);
// In that order, and without repeats.
void sort_boxes(Array<RankBox> &boxes);

// Collective. Adds the boxes of other ranks that meet any of the `wanted` regions to `known`, and
// sorts it. All boxes lie within the directory's bounds.
void find_boxes(const Bisection &directory, Comm comm, const Array<RankBox> &own,
                const Array<Region> &wanted, Array<RankBox> &known);

} // namespace hypre_ep

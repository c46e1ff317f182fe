// SPDX-License-Identifier: Apache-2.0 OR MIT
// An obstacle is the reason why a fast path cannot be taken, in words for the report, or null.
#pragma once

#include "ep/grid/matrix.hpp"

namespace hypre_ep {

// Whether the caller reads constant coefficients, through ConstantRows. None does on a device.
enum class Constants { refused, taken };

// Whether the overlay's loops can read it: it is on the host, or on the device that they run on.
bool is_in_reach(const Matrix &matrix);

// What keeps the fused kernels from this rank's share of a matrix.
const char *obstacle_to_fusing(const Matrix &matrix, Constants constants = Constants::refused);

// Collective. Returns `obstacle`, or a text of its own if only other ranks have one.
const char *agree_on_obstacle(const char *obstacle, Comm comm);

// Both at once, for a loop that runs on the host only and takes constant coefficients.
const char *agree_on_host_obstacle(const Matrix &matrix);

} // namespace hypre_ep
